import { commitTree, mergeTrees } from '../../git/merge.ts';
import { writeOwnCommit } from '../../git/objects.ts';
import { listPicks, type Pick, pickOnto } from '../../git/picks.ts';
import { treeOf } from '../../git/refs.ts';
import type { Entry } from '../../model/entry.ts';
import { gitForMerging } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { withoutPrompt } from './signing.ts';

type Plan = {
  onto: string;
  tip: string;
  /** These and their ancestors are not the worktree's own work. */
  exclude: readonly string[];
  signWith: string | undefined;
  dryRun?: boolean;
};

/** With neither a commit nor conflicts, its merge commits hold work that a straight line would lose. */
export type Replayed = { commit?: string; tree?: string; conflicts: string[] };

/** Rebases in the object store. No branch and no file changes. */
export async function replay(context: Context, entry: Entry, plan: Plan): Promise<Replayed> {
  const git = gitForMerging(context, entry);
  const [picks, start] = await Promise.all([
    listPicks(git, plan.onto, plan.tip, plan.exclude),
    treeOf(git, plan.onto),
  ]);
  const merged = picks.some(({ parents }) => parents.length !== 1)
    ? await mergeTrees(git, plan.onto, plan.tip)
    : undefined;
  if (merged?.conflicts.length) return { conflicts: merged.conflicts };

  const steps: { pick: Pick; tree: string }[] = [];
  let tree = start;
  for (const pick of picks) {
    const [base, other] = pick.parents;
    if (!base || other || pick.isUpstream) continue;
    context.signal?.throwIfAborted();
    const next = await pickOnto(git, tree, { base, commit: pick.id });
    if (next.conflicts.length > 0) return { conflicts: merged ? [] : next.conflicts };
    // As in git, a commit that has become empty is dropped, and one that began so is kept.
    if (next.tree !== tree || pick.tree === (await treeOf(git, base))) steps.push({ pick, tree: next.tree });
    tree = next.tree;
  }
  if (merged && merged.tree !== tree) return { conflicts: [] };
  let commit = plan.onto;
  for (const step of steps) commit = await copyCommit(context, entry, plan, { ...step, parent: commit });
  return { commit, tree, conflicts: [] };
}

async function copyCommit(
  context: Context,
  entry: Entry,
  { dryRun, signWith }: Plan,
  { pick, tree, parent }: { pick: Pick; tree: string; parent: string },
): Promise<string> {
  if (pick.parents[0] === parent) return pick.id;
  const git = gitForMerging(context, entry);
  const draft = { tree, parents: [parent], message: pick.message };
  if (dryRun) return writeOwnCommit(git, { ...draft, at: 0 });
  return withoutPrompt(context, git, { signs: signWith !== undefined, runsHooks: false }, (quiet, signal) =>
    commitTree(quiet, { ...draft, author: pick.author, signWith }, signal),
  );
}
