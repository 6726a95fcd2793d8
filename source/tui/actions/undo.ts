import { isLive } from '../../model/entry.ts';
import type { Ui } from '../ui.ts';
import { actOnEach, namesOf } from './each.ts';
import { arriveAt } from './jump.ts';
import { restore } from './restore.ts';

export function obstacleToUndo({ undoable, jobs }: Ui): string | undefined {
  // The key is meant for that one, not for the one before.
  const underWay = jobs.running.find(({ isUndoable }) => isUndoable);
  if (underWay) return `${underWay.label} has not finished. Wait for it, or cancel it with X.`;
  return undoable ? undefined : 'There is nothing of yours to undo. Older removals are under 2 Snapshots.';
}

/** Undoes this UI's own last removal or merge, whatever other processes have done since. */
export function undo(ui: Ui): Promise<void> | undefined {
  const last = ui.undoable;
  if (!last) return undefined;
  ui.undoable = undefined;
  if (last.what === 'removal') return undoRemoval(ui, last);
  const from = ui.view.screen;
  return ui.work(`Undoing the merge of ${namesOf(last.worktrees)}`, (options) => {
    const undoOne = async ({ id }: { id: string }) => {
      try {
        await ui.client.call('worktrees.undo', { id }, options);
      } catch (error) {
        // What was in the way may be put right.
        ui.undoable ??= last;
        throw error;
      }
      if (from === 'Worktrees') await arriveAt(ui, id, from);
      return true;
    };
    return actOnEach(last.worktrees, options, undoOne, (undone) => `Undid the merge of ${namesOf(undone)}.`);
  });
}

async function undoRemoval(ui: Ui, removal: NonNullable<Ui['undoable']>): Promise<void> {
  await restore(ui, removal.worktrees);
  const removed = new Set(ui.lists.worktrees.filter((row) => !isLive(row)).map(({ id }) => id));
  const left = removal.worktrees.filter(({ id }) => removed.has(id));
  if (left.length > 0) ui.undoable ??= { ...removal, worktrees: left };
}
