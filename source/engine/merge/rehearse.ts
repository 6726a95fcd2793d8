import { readConfig } from '../../git/config.ts';
import { isAncestor } from '../../git/history.ts';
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
  const write = (commit: { tree: string; parents: string[]; message: string }) =>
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
  const subjects = (await reader.commits(tip, fork, 200)).map(({ subject }) => subject).reverse();
  const title = plan.message ?? (subjects.length === 1 ? subjects[0] : undefined) ?? `Squash ${entry.branch}`;
  const message =
    subjects.length > 1 ? `${title}\n\n${subjects.map((subject) => `* ${subject}`).join('\n')}` : title;
  return { commit: await write({ tree, parents: [parent], message }), conflicts: [] };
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
