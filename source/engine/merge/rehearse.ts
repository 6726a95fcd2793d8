import { readConfig } from '../../git/config.ts';
import { type Author, isAncestor, readMessages } from '../../git/history.ts';
import { commitTree, mergeTrees } from '../../git/merge.ts';
import { writeOwnCommit } from '../../git/objects.ts';
import { treeOf } from '../../git/refs.ts';
import { isShallow } from '../../git/repository.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import type { Context } from '../context.ts';
import { gitForMerging, gitOf } from '../worktrees/checkout.ts';
import { isSquashedInto, pastEarlierSquashes } from '../worktrees/earlier-squashes.ts';
import { readTips, standingOf } from '../worktrees/standing.ts';

type Plan = {
  into: string;
  before: string;
  tip: string;
  squash: boolean;
  dryRun?: boolean;
  message?: string;
};

/** With neither a commit nor conflicts, there is nothing to merge. */
export type Rehearsal = { commit?: string; conflicts: string[] };

const MAX_MESSAGES = 200;
const NOTHING: Rehearsal = { conflicts: [] };

/** Builds the commit that the target would move to, in the object store alone. */
export async function rehearse(context: Context, entry: Entry, plan: Plan): Promise<Rehearsal> {
  const { into, before, tip } = plan;
  const git = gitForMerging(context, entry);
  const reader = await context.openReader(entry.commonDir);
  const base = await reader.mergeBase(before, tip);
  if (!base) throw await unrelated(context, entry, into);
  if (base === tip || (tip === entry.baseCommit && !entry.adopted)) return NOTHING;
  if (base === before && !plan.squash) return { commit: tip, conflicts: [] };

  const { fork } = await standingOf(
    context,
    { ...entry, target: into },
    tip,
    await readTips(context, entry.commonDir),
  );
  if (base !== before && (await isSquashedInto(context, entry, { fork, tip, target: before })))
    return NOTHING;
  const ours = await pastEarlierSquashes(context, entry, before);
  const { tree, conflicts } = await mergeTrees(git, ours, tip);
  if (conflicts.length > 0) return { conflicts };

  const sign = (await readConfig(git)).isTrue('commit.gpgsign');
  // A dry run must not ask for a passphrase.
  const write = (commit: { tree: string; parents: string[]; message: string; author?: Author }) =>
    plan.dryRun ? writeOwnCommit(git, { ...commit, at: 0 }) : commitTree(git, { ...commit, sign });
  if (!plan.squash) {
    const message = `Merge branch '${entry.branch}' into ${into}`;
    return { commit: await write({ tree, parents: [before, tip], message }), conflicts: [] };
  }

  // The base may hold commits that the target lacks. They come in as themselves, not inside the squash.
  const lacksBase = fork !== base && !(await isAncestor(git, fork, ours));
  let parent = lacksBase ? fork : before;
  if (lacksBase && base !== before) {
    const caughtUp = await mergeTrees(git, before, fork);
    if (caughtUp.conflicts.length > 0) return { conflicts: caughtUp.conflicts };
    parent = await write({
      tree: caughtUp.tree,
      parents: [before, fork],
      message: `Merge ${entry.baseRef} into ${into}`,
    });
  }
  if (tree === (await treeOf(git, parent))) return NOTHING;
  const description = describeSquash(
    await readMessages(git, tip, [fork, ours], MAX_MESSAGES),
    entry,
    plan.message,
  );
  return { commit: await write({ tree, parents: [parent], ...description }), conflicts: [] };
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
