import { remotesContaining, stillHolds } from '../../git/history.ts';
import { branchTip } from '../../git/refs.ts';
import { findRepository } from '../../git/repository.ts';
import { type Entry, isLive, type LandedMerge, toRecord } from '../../model/entry.ts';
import { CoppiceError, hasCode, messageOf } from '../../model/errors.ts';
import type { UndoResult } from '../../model/merge.ts';
import { someOf } from '../../model/text.ts';
import { type Act, readHistory } from '../../store/checkpoints.ts';
import type { Layout } from '../../store/layout.ts';
import { undoAct } from '../checkpoints/undo-act.ts';
import { gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { currentEntry, findLastRemoved } from '../core/lookup.ts';
import { withPathsLocked } from '../core/operation.ts';
import { stage } from '../core/stage.ts';
import { restoreLocked } from '../lifecycle/restore/restore.ts';
import { type Move, moveOf } from './move.ts';
import { expectMovable, moveTarget } from './move-target.ts';

type Action = { at: number; byPerson: boolean; merge?: LandedMerge; act?: Act };

/** The removal that ends a merge is part of that merge. */
function lastAction({ layout }: Context, { id, merge, removal, removedAt }: Entry): Action | undefined {
  if (removedAt !== undefined && !(merge && removal?.reason === 'merged')) {
    return { at: removedAt, byPerson: removal?.byPerson ?? false };
  }
  const act = removedAt === undefined ? lastAct(layout, id) : undefined;
  if (act && (!merge || act.at > merge.at)) return { at: act.at, byPerson: true, act };
  return merge && { at: merge.at, byPerson: merge.byPerson, merge };
}

/** A damaged history must not stand in the way of undoing a merge. */
function lastAct(layout: Layout, id: string): Act | undefined {
  try {
    return readHistory(layout, id).acts.at(-1);
  } catch {
    return undefined;
  }
}

/** Those that have something to undo. */
function newestFirst(context: Context, entries: readonly Entry[]) {
  return entries
    .flatMap((entry) => {
      const action = lastAction(context, entry);
      return action ? { entry, ...action } : [];
    })
    .sort((a, b) => b.at - a.at);
}

/** A name may have gone to a new worktree, which has nothing to undo. */
export function findUndoable(context: Context, reference: string): Entry {
  const entry = findLastRemoved(context, reference, 'any');
  if (lastAction(context, entry) || entry.name !== reference) return entry;
  const namesakes = context.registry
    .read()
    .worktrees.filter(({ name, commonDir }) => name === reference && commonDir === entry.commonDir);
  return newestFirst(context, namesakes)[0]?.entry ?? entry;
}

/** The worktree of the last act that a person asked for in this repository. */
export async function findLastUndoable(context: Context, folder: string): Promise<Entry> {
  const { commonDir, root } = await findRepository(context.git, folder);
  const all = newestFirst(
    context,
    context.registry.read().worktrees.filter((other) => other.commonDir === commonDir),
  );
  const last = all.find(({ byPerson }) => byPerson);
  if (!last) {
    throw new CoppiceError(
      'not-found',
      `There is no merge or removal to undo in ${root}.`,
      'An automatic one needs its id: coppice undo ID',
    );
  }
  const later = all.slice(0, all.indexOf(last)).find(({ merge }) => merge)?.entry;
  if (later)
    context.notify(
      'info',
      `The later merge of ${later.name} was automatic, and needs its name: coppice undo ${later.name}`,
    );
  return last.entry;
}

/** With `only`, it refuses if the latest act is of another kind. */
export function undo(context: Context, seen: Entry, only?: UndoResult['undone']): Promise<UndoResult> {
  return withPathsLocked(context, [seen.commonDir, seen.path], async () => {
    const entry = currentEntry(context.registry, seen, 'any');
    const action = lastAction(context, entry);
    if (!action)
      throw new CoppiceError(
        'refused',
        `"${entry.name}" has been neither merged nor removed, and has nothing else to undo.`,
      );
    const { merge, act } = action;
    const latest = act?.kind ?? (merge ? 'merge' : 'removal');
    if (only && only !== latest)
      throw new CoppiceError(
        'refused',
        `The latest act on "${entry.name}" is now its ${latest}, and not the ${only}, so nothing was undone.`,
        `"coppice undo ${entry.name}" takes that back.`,
      );
    if (act) {
      await stage(
        context,
        'undo',
        entry,
        () => undoAct(context, entry, act),
        () => ({ detail: act.kind }),
      );
      return { undone: act.kind, worktree: toRecord(entry) };
    }
    if (!merge) return { undone: 'removal', worktree: toRecord(await restoreLocked(context, entry)) };
    // Every refusal comes before the first change.
    const move = await expectUndoable(context, entry, merge);
    const restored = isLive(entry) ? entry : await restoreMerged(context, entry);
    await stage(
      context,
      'undo',
      entry,
      () => moveTarget(context, restored, 'undo', merge, move),
      () => ({ detail: merge.into }),
    );
    await warnOfHeirs(context, entry, merge);
    return { undone: 'merge', into: merge.into, worktree: toRecord(restored) };
  });
}

function restoreMerged(context: Context, entry: Entry): Promise<Entry> {
  return restoreLocked(context, entry).catch((error) => {
    if (!hasCode(error, 'taken')) throw error;
    const hint = `coppice restore ${entry.id} --name NEW, and then coppice undo NEW`;
    throw new CoppiceError('taken', messageOf(error), hint);
  });
}

async function expectUndoable(context: Context, entry: Entry, merge: LandedMerge): Promise<Move> {
  const git = gitOf(context, entry);
  const refuse = (cause: string) =>
    new CoppiceError(
      'refused',
      `The merge of "${entry.name}" cannot be undone: ${cause}.`,
      `Use "git revert" on ${merge.into}. "coppice restore ${entry.id}" brings back the worktree alone.`,
    );
  const tip = await branchTip(git, merge.into);
  if (tip !== merge.commit)
    throw refuse(`${merge.into} has ${tip ? 'moved' : 'been renamed or deleted'} since`);
  // After a fast-forward the same commit may be on the worktree's own remote branch, which does no harm.
  const [remote] = (await remotesContaining(git, merge.commit)).filter(
    (name) => !name.endsWith(`/${entry.branch}`) && !name.endsWith('/HEAD'),
  );
  if (remote) throw refuse(`it has been pushed to ${remote}`);
  const move = await moveOf(git, 'undo', merge);
  await expectMovable(context, entry, move);
  return move;
}

/** Worktrees that began on top of the merge still hold it. */
async function warnOfHeirs(context: Context, entry: Entry, { commit }: LandedMerge): Promise<void> {
  const heirs: string[] = [];
  for (const other of context.registry
    .read()
    .worktrees.filter(({ id, commonDir }) => id !== entry.id && commonDir === entry.commonDir)) {
    if (isLive(other) && (await stillHolds(gitOf(context, entry), other.baseCommit, commit)))
      heirs.push(other.name);
  }
  if (heirs.length > 0)
    context.notify(
      'warning',
      `${someOf(heirs)} began on top of that merge: merging there would bring it back.`,
    );
}
