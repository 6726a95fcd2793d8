import fs from 'node:fs';
import { join } from 'node:path';
import { readTree, writeTree } from '../../git/index-file.ts';
import { writeOwnCommit } from '../../git/objects.ts';
import { branchTip, changeRefs, pointHeadAt } from '../../git/refs.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError, hasCode, messageOf } from '../../model/errors.ts';
import { gitIn, gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { runNamed } from '../setup/scripts.ts';
import type { Rules } from './rules.ts';
import { inScratchCheckout } from './scratch-checkout.ts';

/** A commit that is yet to be written. With one parent it is a squash. */
export type Draft = { tree: string; parents: string[]; message: string };

/** Shows a commit to the hooks that git would, which may refuse or amend it. */
export async function passHooks(
  context: Context,
  entry: Entry,
  rules: Rules,
  draft: Draft,
  { into, verify }: { into: string; verify: boolean },
): Promise<Draft> {
  const kind = draft.parents.length > 1 ? 'merge' : 'squash';
  const onFiles = kind === 'merge' ? 'pre-merge-commit' : 'pre-commit';
  const events = rules.hooksFor(
    ...(verify || kind === 'squash' ? [onFiles, 'prepare-commit-msg', 'commit-msg'] : ['prepare-commit-msg']),
  );
  if (events.length === 0) return draft;
  const trial = await writeOwnCommit(gitOf(context, entry), { ...draft, at: 0 });
  const ready = events.includes(onFiles) || !rules.source;
  return inScratchCheckout(context, entry, { commit: trial, ready }, async (scratch) => {
    const git = gitIn(context, scratch).withoutHooks();
    if (!ready) await readTree(git, draft.tree);
    await standBeforeCommit(context, scratch, into, draft);
    const file = join(scratch.adminDir, kind === 'merge' ? 'MERGE_MSG' : 'COMMIT_EDITMSG');
    fs.writeFileSync(file, `${draft.message}\n`);
    for (const event of events) {
      // A message's hooks need no merged files, and their tools are installed in the source checkout.
      const path = (event !== onFiles && rules.source) || scratch.path;
      const args = event === onFiles ? [] : event === 'commit-msg' ? [file] : [file, kind];
      const aim = [`--git-dir=${scratch.adminDir}`, `--work-tree=${path}`];
      await runHook(context, { ...scratch, path }, rules, { event, args, aim }).catch((error) => {
        if (!hasCode(error, 'script-failed')) throw error;
        throw refusal(entry, messageOf(error), event === onFiles ? 'files' : kind);
      });
    }
    const message = fs.readFileSync(file, 'utf8').trim();
    if (!message) throw refusal(entry, 'a git hook emptied the commit message.', kind);
    // As in git, a formatter's staged changes go into a plain commit, and not into a merge.
    const mayDiffer = events.includes('pre-commit');
    return { ...draft, message, tree: mayDiffer ? await writeTree(git) : draft.tree };
  });
}

/** Hooks ask git which branch they are on, what is staged, and whether this is a merge. */
async function standBeforeCommit(context: Context, scratch: Entry, into: string, { parents }: Draft) {
  const git = gitIn(context, scratch).withoutHooks();
  const [parent, merged] = parents;
  if ((await branchTip(git, into)) === parent) await pointHeadAt(git, into);
  else await changeRefs(git, [{ ref: 'HEAD', to: parent }]);
  if (merged) fs.writeFileSync(join(scratch.adminDir, 'MERGE_HEAD'), `${merged}\n`);
}

function refusal({ name }: Entry, cause: string, about: 'files' | 'squash' | 'merge'): CoppiceError {
  const hints = {
    files:
      'It ran on the merged result, in a scratch checkout that has only what .worktreeinclude and the setup script provide.',
    squash: `"coppice merge ${name} --squash --message TEXT" gives the squash another message.`,
    merge: `"coppice merge ${name} --message TEXT" lands it with a message of your own.`,
  };
  return new CoppiceError('refused', `"${name}" was not merged: ${cause}`, hints[about]);
}

/** Runs the hooks that follow a merge, in the checkout that it changed. As in git, they cannot undo it. */
export async function runHooksAfter(
  context: Context,
  entry: Entry,
  rules: Rules,
  { into, checkout, squash }: { into: string; checkout: string | undefined; squash: boolean },
): Promise<void> {
  for (const event of rules.hooksFor('post-merge', ...(squash ? ['post-commit'] : []))) {
    if (!checkout) {
      context.notify('info', `The ${event} hook did not run: ${into} is not checked out.`);
      continue;
    }
    const args = event === 'post-merge' ? [squash ? '1' : '0'] : [];
    // Without an id, what the hook starts in the user's checkout does not end with the worktree.
    const worktree = { name: entry.name, path: checkout, sourceRoot: entry.sourceRoot, port: entry.port };
    await runHook(context, worktree, rules, { event, args, aim: [] }).catch((error) =>
      context.notify('warning', `The merge has landed, but ${messageOf(error)}`),
    );
  }
}

export function runHook(
  context: Context,
  worktree: Parameters<typeof runNamed>[1],
  { hooksConfig }: Rules,
  { event, args, aim }: { event: string; args: string[]; aim: string[] },
): Promise<void> {
  const config = Object.entries(hooksConfig).flatMap(([key, value]) => ['-c', `${key}=${value}`]);
  return runNamed(context, worktree, `the ${event} hook`, {
    program: 'git',
    args: [...config, ...aim, 'hook', 'run', '--ignore-missing', event, '--', ...args],
  });
}
