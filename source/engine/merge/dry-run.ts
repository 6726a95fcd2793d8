import { type Author, isAncestor, readMessages } from '../../git/history.ts';
import { type Commit, mergeTrees } from '../../git/merge.ts';
import { writeOwnCommit } from '../../git/objects.ts';
import { treeOf } from '../../git/refs.ts';
import { isShallow } from '../../git/repository.ts';
import { type Entry, ownsBranch } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { divergenceOf, readTips } from '../branches/divergence.ts';
import { isSquashedInto, pastEarlierSquashes } from '../branches/earlier-squashes.ts';
import { gitForMerging, gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { findInherited, type Inherited, nameCommits, newestOf, wouldBringBack } from './inherited.ts';
import { expectSigned, type Manner, writeCommit } from './write-commit.ts';

type Plan = Manner & { before: string; tip: string; squash: boolean; message?: string };

/** With neither a commit nor conflicts, there is nothing to merge. */
export type DryRun = { commit?: string; conflicts: string[] };

const MAX_MESSAGES = 200;
const NOTHING: DryRun = { conflicts: [] };

/** Builds the commit that the target would move to. No branch and none of the user's files change. */
export async function dryRunMerge(context: Context, entry: Entry, plan: Plan): Promise<DryRun> {
  const { into, before, tip, settings } = plan;
  const reader = await context.openReader(entry.commonDir);
  const [base, tips] = await Promise.all([reader.mergeBase(before, tip), readTips(context, entry.commonDir)]);
  if (!base) throw await unrelated(context, entry, into);
  if (base === tip || (tip === entry.baseCommit && ownsBranch(entry))) return NOTHING;
  const isFastForward = base === before && !plan.squash && settings.fastForward !== 'never';
  const fork = isFastForward
    ? before
    : (await divergenceOf(context, { ...entry, target: into }, tip, tips)).fork;
  if (base !== before && (await isSquashedInto(context, entry, { fork, tip, target: before })))
    return NOTHING;

  // In a dry run, uncommitted work has only a stand-in for its commit.
  if (settings.verifySignatures && !(plan.dryRun && plan.message !== undefined))
    await expectSigned(context, entry, plan.rules, tip);
  const inherited = await findInherited(context, entry, plan, tips);
  if (plan.squash) return squash(context, entry, plan, { base, fork, ...inherited });
  if (inherited.dropped.length > 0) throw wouldBringBack(entry, into, inherited.dropped);
  nameWhatComesAlong(context, into, inherited.ahead);
  if (isFastForward) return { commit: tip, conflicts: [] };
  const message = `Merge branch '${entry.branch}' into ${into}${await shortLog(context, entry, plan)}`;
  const ours = await pastEarlierSquashes(context, entry, before);
  return mergeCommit(context, entry, plan, { ours, theirs: tip, message });
}

async function mergeCommit(
  context: Context,
  entry: Entry,
  plan: Plan,
  { ours, theirs, message }: { ours: string; theirs: string; message: string },
): Promise<DryRun> {
  const { into, before, settings } = plan;
  const git = gitForMerging(context, entry);
  const { tree, conflicts } = await mergeTrees(git, ours, theirs, settings.strategyOptions);
  if (conflicts.length > 0) return { conflicts };
  if (settings.fastForward === 'only') {
    throw new CoppiceError(
      'refused',
      `"${entry.name}" was not merged: that needs a merge commit, and git is set to only fast-forward ${into} (merge.ff or its mergeOptions).`,
      plan.squash
        ? `Bring ${into} up to date with ${entry.baseRef} first.`
        : `Run "git rebase ${into}" in the worktree, or use --squash.`,
    );
  }
  const commit = await writeCommit(context, entry, plan, { tree, parents: [before, theirs], message });
  return { commit, conflicts };
}

async function squash(
  context: Context,
  entry: Entry,
  plan: Plan,
  { base, fork, dropped, ahead }: Inherited & { base: string; fork: string },
): Promise<DryRun> {
  const { into, before, tip } = plan;
  const git = gitForMerging(context, entry);
  let ours = await pastEarlierSquashes(context, entry, before);
  if (dropped.length > 0) {
    context.notify('warning', `The squash leaves out ${nameCommits(dropped)} that ${into} has dropped.`);
    // To git, a target with these for parents has had them and taken them back.
    const parents = [...new Set([ours, fork, ...newestOf(dropped)])];
    ours = await writeOwnCommit(git, { tree: await treeOf(git, before), parents, message: 'Trial', at: 0 });
  }
  const { tree, conflicts } = await mergeTrees(git, ours, tip, plan.settings.strategyOptions);
  if (conflicts.length > 0) return { conflicts };

  // The base may hold commits that the target lacks. They come in as themselves, not inside the squash.
  const lacksBase = fork !== base && !(await isAncestor(git, fork, ours));
  let parent = lacksBase ? fork : before;
  if (lacksBase) nameWhatComesAlong(context, into, ahead);
  if (lacksBase && base !== before) {
    const message = `Merge ${entry.baseRef} into ${into}`;
    const caughtUp = await mergeCommit(context, entry, plan, { ours: before, theirs: fork, message });
    if (!caughtUp.commit) return caughtUp;
    parent = caughtUp.commit;
  }
  if (tree === (await treeOf(git, parent))) return NOTHING;
  const commits = await readMessages(git, tip, [fork, ours], MAX_MESSAGES);
  const draft = { tree, parents: [parent], ...describeSquash(commits, entry, plan.message) };
  return { commit: await writeCommit(context, entry, plan, draft), conflicts: [] };
}

function nameWhatComesAlong(context: Context, into: string, commits: readonly Commit[]): void {
  if (commits.length === 0) return;
  context.notify('info', `With its own work come ${nameCommits(commits)} that ${into} does not have yet.`);
}

/** What `merge.log` adds to a merge commit's message. */
async function shortLog(context: Context, entry: Entry, { before, tip, settings }: Plan): Promise<string> {
  if (settings.log <= 0) return '';
  const commits = await readMessages(gitOf(context, entry), tip, [before], settings.log);
  const subjects = commits.reverse().map(({ message }) => `\n  ${message.split('\n')[0]}`);
  return `\n\n* ${entry.branch}:${subjects.join('')}`;
}

/** The branch goes after a squash, so its messages and its authors go into the one commit. */
function describeSquash(commits: { author: Author; message: string }[], { branch }: Entry, title?: string) {
  const [first] = commits;
  const author = first?.author.name ? first.author : undefined;
  if (first?.message && commits.length === 1 && (title?.trim() ?? first.message) === first.message)
    return { message: first.message, author };
  const list = commits.map(({ message }) => `* ${message}${message.includes('\n') ? '\n' : ''}`).join('\n');
  const coAuthors = new Set(
    commits
      .filter((commit) => commit.author.email !== author?.email)
      .map((commit) => `Co-authored-by: ${commit.author.name} <${commit.author.email}>`),
  );
  const parts = [title ?? `Squash ${branch}`, list.trim(), [...coAuthors].join('\n')];
  return { message: parts.filter(Boolean).join('\n\n'), author };
}

async function unrelated(context: Context, entry: Entry, into: string): Promise<CoppiceError> {
  const problem = `"${entry.name}" and ${into} have no commit in common`;
  return (await isShallow(gitOf(context, entry)))
    ? new CoppiceError(
        'refused',
        `${problem} in this shallow clone.`,
        'Run "git fetch --unshallow", then merge again.',
      )
    : new CoppiceError('refused', `${problem}.`);
}
