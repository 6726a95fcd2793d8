import { commitTree, mergeTrees } from '../../git/merge.ts';
import { writeOwnCommit } from '../../git/objects.ts';
import { listPicks, type Pick, pickOnto } from '../../git/picks.ts';
import { treeOf } from '../../git/refs.ts';
import type { Entry } from '../../model/entry.ts';
import { allEnded } from '../../system/all-ended.ts';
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

  const waiting: { pick: Pick; tree: string }[] = [];
  let [commit, tree] = [plan.onto, start];
  const copyWaiting = async () => {
    for (const step of waiting.splice(0))
      commit = await copyCommit(context, entry, plan, { ...step, parent: commit });
  };
  for (const pick of picks) {
    const [base, other] = pick.parents;
    if (!base || other || pick.isUpstream) continue;
    context.signal?.throwIfAborted();
    const branchesOffOnto = pick === picks[0] && plan.exclude.every((id) => id === plan.onto);
    const [next] = await allEnded([
      branchesOffOnto ? mergeTrees(git, plan.onto, pick.id) : pickOnto(git, tree, { base, commit: pick.id }),
      // Signing may need a person, so it waits until all is known to fit.
      plan.signWith === undefined && copyWaiting(),
    ]);
    if (next.conflicts.length > 0) return { conflicts: merged ? [] : next.conflicts };
    // As in git, a commit that has become empty is dropped, and one that began so is kept.
    if (next.tree !== tree || pick.tree === (await treeOf(git, base)))
      waiting.push({ pick, tree: next.tree });
    tree = next.tree;
  }
  if (merged && merged.tree !== tree) return { conflicts: [] };
  await copyWaiting();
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
