import { MODE } from '../../git/index-file.ts';
import { diffTrees, type TreeChange } from '../../git/objects.ts';
import { mergeThreeTrees } from '../../git/picks.ts';
import { readHead, treeOf } from '../../git/refs.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import type { SyncResult } from '../../model/team.ts';
import { someOf } from '../../model/text.ts';
import { allEnded } from '../../system/all-ended.ts';
import { fromRaw } from '../../system/raw-path.ts';
import { captureState } from '../checkpoints/capture.ts';
import { type Change, changeCheckouts, pathsToLock } from '../checkpoints/change.ts';
import { findBlocked } from '../checkpoints/differences.ts';
import { expectNoTurn } from '../checkpoints/during-turn.ts';
import { readExtras } from '../checkpoints/index-extras.ts';
import type { CheckoutState } from '../checkpoints/state.ts';
import { expectSound, gitForMerging, gitIn, gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { currentEntry } from '../core/lookup.ts';
import { withPathsLocked } from '../core/operation.ts';
import { runHooksAfter } from '../merge/hooks.ts';
import { type Rules, readRules } from '../merge/rules.ts';
import { expectNoOperation } from '../merge/uncommitted.ts';
import { exactAfter } from './left-out.ts';
import { type SyncPlan, syncCommits } from './sync-commits.ts';
import { type Followed, findSyncTarget, followedBy } from './sync-target.ts';

const MAX_REMEMBERED = 20;

/** Brings a worktree up to its target, whole or not at all. Uncommitted work stays uncommitted. */
export async function syncWorktree(context: Context, seen: Entry, by?: SyncPlan['by']): Promise<SyncResult> {
  expectSound(seen);
  const rules = await readRules(context, seen);
  const result = await withPathsLocked(context, pathsToLock(seen, ['worktree']), () =>
    syncLocked(context, currentEntry(context.registry, seen, 'live'), rules, by),
  );
  // Outside the lock, since a hook may take minutes or call Coppice.
  if (result.by && result.by !== 'rebase')
    await runHooksAfter(context, seen, rules, { into: seen.branch, checkout: seen.path, squash: false });
  return result;
}

async function syncLocked(
  context: Context,
  entry: Entry,
  rules: Rules,
  by: SyncPlan['by'],
): Promise<SyncResult> {
  const { name } = entry;
  expectNoOperation(`"${name}"`, entry.adminDir);
  expectNoTurn(context, entry);
  const followed = await followedBy(context, entry, rules.config);
  // The commits need nothing of the files, and their fetch takes longest.
  const planning = planCommits(context, entry, followed, { rules, by });
  const capturing = captureResolved(context, entry);
  const [from, { onto, tip, branch, oldTree, moved }] = await allEnded([capturing, planning]);
  if (!moved) return { outcome: 'up-to-date', onto: onto.name };
  if (from.head !== tip || from.branch !== branch)
    throw new CoppiceError(
      'refused',
      `Nothing was changed: the HEAD of "${name}" moved meanwhile.`,
      'Try again.',
    );
  if ('conflicts' in moved) return { outcome: 'conflicts', onto: onto.name, ...moved };
  const carried = await carryWork(context, entry, from, { tip, oldTree, newTree: moved.tree });
  if ('conflicts' in carried) return { outcome: 'conflicts', onto: onto.name, ...carried };
  // Noted first: it does no harm if nothing follows, and without it the target's commits would pass for merged work.
  const synced = [...(entry.synced ?? []), onto.commit].slice(-MAX_REMEMBERED);
  const landed = moved.by === 'merge' ? stillLanded(entry, tip, moved.commit) : {};
  await context.registry.update((change) => change.patch('worktrees', entry.id, { synced, ...landed }));
  const to = { ...from, ...carried.state, head: moved.commit };
  const changes: Change[] = [{ side: 'worktree', from, to, treeChanges: carried.changes }];
  await changeCheckouts(context, entry, { act: 'sync', changes });
  nameMovedSubmodules(context, carried.changes);
  return { outcome: 'updated', onto: onto.name, by: moved.by };
}

async function captureResolved(context: Context, entry: Entry): Promise<CheckoutState> {
  const state = await captureState(context, entry);
  if ((await readExtras(gitOf(context, entry), state.indexExtras)).conflicted.length === 0) return state;
  const hint = 'Resolve them, and stage the result.';
  throw new CoppiceError('uncommitted', `"${entry.name}" has unresolved conflicts.`, hint);
}

/** Fetches, and works out where the branch is to go. With no `moved`, it is up to date. */
async function planCommits(
  context: Context,
  entry: Entry,
  followed: Followed,
  how: Pick<SyncPlan, 'rules' | 'by'>,
) {
  const { name, commonDir } = entry;
  const [{ onto, tips }, { tip, branch, oldTree }] = await allEnded([
    findSyncTarget(context, entry, followed),
    readOwnTip(context, entry),
  ]);
  const base = await (await context.openReader(commonDir)).mergeBase(tip, onto.commit);
  if (!base) {
    const hint = 'In a shallow clone, run "git fetch --unshallow" first.';
    throw new CoppiceError('refused', `"${name}" and ${onto.name} have no commit in common.`, hint);
  }
  const isUpToDate = base === onto.commit;
  if (isUpToDate && onto.offline) throw onto.offline;
  if (onto.offline) context.notify('warning', `${onto.offline.message} There may be newer commits on it.`);
  const plan = { branch, tip, onto, base, tips, ...how };
  return { ...plan, oldTree, moved: isUpToDate ? undefined : await syncCommits(context, entry, plan) };
}

async function readOwnTip(context: Context, entry: Entry) {
  const { head: tip, branch } = await readHead(gitIn(context, entry));
  if (tip && branch) return { tip, branch, oldTree: await treeOf(gitOf(context, entry), tip) };
  const hint = `Run "git switch ${entry.branch}" there first.`;
  throw new CoppiceError('refused', `The HEAD of "${entry.name}" is on no branch.`, hint);
}

/** Merging the target into work that a pull request has landed makes a commit, but no later work. */
function stillLanded({ mergedOnForge }: Entry, tip: string, commit: string) {
  return mergedOnForge?.commit === tip ? { mergedOnForge: { ...mergedOnForge, commit } } : {};
}

/** What is staged goes on top of the new commit, and the rest on top of that. */
async function carryWork(
  context: Context,
  entry: Entry,
  from: CheckoutState,
  { tip, oldTree, newTree }: { tip: string; oldTree: string; newTree: string },
): Promise<{ state: Partial<CheckoutState>; changes: TreeChange[] } | { conflicts: string[] }> {
  const git = gitForMerging(context, entry);
  const index = await mergeThreeTrees(git, tip, { base: oldTree, ours: newTree, theirs: from.index });
  const over =
    index.conflicts.length > 0 ? { base: oldTree, ours: newTree } : { base: from.index, ours: index.tree };
  const files = await mergeThreeTrees(git, tip, { ...over, theirs: from.files });
  const changes = await diffTrees(git, from.files, files.tree);
  const blocked = findBlocked(entry.path, from, changes).map(({ path }) => fromRaw(path));
  const conflicts = new Set([...index.conflicts, ...files.conflicts, ...blocked]);
  if (conflicts.size > 0) return { conflicts: [...conflicts].sort() };
  return { state: { index: index.tree, files: files.tree, exact: exactAfter(from, changes) }, changes };
}

function nameMovedSubmodules(context: Context, changes: readonly TreeChange[]): void {
  const moved = changes.filter(({ mode }) => mode === MODE.submodule);
  if (moved.length === 0) return;
  const names = someOf(moved.map(({ path }) => fromRaw(path)));
  context.notify(
    'warning',
    `Run "git submodule update --init" in the worktree to bring ${names} up to date too.`,
  );
}
