import { ifCollected, stillHolds } from '../../git/history.ts';
import { writeOwnCommit } from '../../git/objects.ts';
import { resolveCommit, treeOf } from '../../git/refs.ts';
import { isReverted, isSquashMerged } from '../../git/squash.ts';
import type { Entry } from '../../model/entry.ts';
import { gitForMerging, gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';

/**
 * A squash leaves no trace in the target's history, so work built on it would conflict with it. This is a
 * stand-in for the target whose parents include what was squashed: of this worktree, and of its base.
 */
export async function pastEarlierSquashes(context: Context, entry: Entry, target: string): Promise<string> {
  const git = gitForMerging(context, entry);
  const squashed = [
    await squashedTip(context, entry, target),
    await squashedOnForge(context, entry, target),
    await squashedBase(context, entry, target),
  ];
  const parents = [...new Set([target, ...squashed.flatMap((tip) => tip ?? [])])];
  if (parents.length === 1) return target;
  return writeOwnCommit(git, { tree: await treeOf(git, target), parents, message: 'Trial', at: 0 });
}

/** Whether all the work from `fork` to `tip` has reached `target` by a squash. */
export async function isSquashedInto(
  context: Context,
  entry: Entry,
  { fork, tip, target }: { fork: string; tip: string; target: string },
): Promise<boolean> {
  const isIn = (commit: string) =>
    isSquashMerged(gitForMerging(context, entry), { base: fork, tip, target: commit });
  if (!(await isIn(target))) return false;
  // Taking back part of an earlier squash is work too, though it adds nothing that the target lacks.
  const standIn = await pastEarlierSquashes(context, entry, target);
  return standIn === target || isIn(standIn);
}

/** The worktree's commit of the last squash that still stands. */
async function squashedTip(context: Context, entry: Entry, target: string) {
  const git = gitForMerging(context, entry);
  for (const { squash, commit, tip } of (entry.earlierMerges ?? []).concat(entry.merge ?? []).reverse()) {
    // The squashed commits may have been rewritten and collected since.
    if (squash && (await stillHolds(git, target, commit)) && !(await isReverted(git, commit, target)))
      return resolveCommit(git, tip);
  }
  return undefined;
}

/** What its pull request landed, if that was by a squash or a rebase that `target` has. */
async function squashedOnForge(context: Context, entry: Entry, target: string) {
  const git = gitForMerging(context, entry);
  const tip = entry.mergedOnForge && (await resolveCommit(git, entry.mergedOnForge.commit));
  const base = tip && (await (await context.openReader(entry.commonDir)).mergeBase(tip, target));
  return tip && base && base !== tip && (await isSquashMerged(git, { base, tip, target })) ? tip : undefined;
}

/** For a worktree stacked on another branch, which we or someone else has since squashed. */
async function squashedBase(context: Context, entry: Entry, target: string) {
  const { baseCommit, commonDir } = entry;
  const reader = await context.openReader(commonDir);
  const base = await reader
    .mergeBase(baseCommit, target)
    .catch((error) => ifCollected(gitOf(context, entry), [baseCommit], error, undefined));
  if (!base || base === baseCommit) return undefined;
  for (const other of context.registry.read().worktrees) {
    const isStackedOn = other.commonDir === commonDir && other.branch === entry.target;
    const tip = isStackedOn ? await squashedTip(context, other, target) : undefined;
    if (tip && (await stillHolds(gitForMerging(context, entry), tip, baseCommit))) return tip;
  }
  const isSquashed = await isSquashMerged(gitForMerging(context, entry), { base, tip: baseCommit, target });
  return isSquashed ? baseCommit : undefined;
}
