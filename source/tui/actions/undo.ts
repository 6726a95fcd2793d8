import { isLive } from '../../model/entry.ts';
import type { Undoable } from '../store/jobs.ts';
import type { Store } from '../store/store.ts';
import { actOnEach, namesOf } from './each.ts';
import { arriveAt } from './jump.ts';
import { restore } from './restore.ts';
import { runJob } from './run-job.ts';

export function obstacleToUndo({ jobs, keymap }: Store): string | undefined {
  // The key is meant for that one, not for the one before.
  const underWay = jobs.running.find(({ isUndoable }) => isUndoable);
  if (underWay)
    return `${underWay.label} has not finished. Wait for it, or cancel it with ${keymap.keyOf('cancel')}.`;
  return jobs.undoable
    ? undefined
    : `There is nothing of yours to undo. Older removals are under ${keymap.keyOf('show-snapshots')} Snapshots.`;
}

/** Undoes this UI's own last act, whatever other processes have done since. */
export function undo(store: Store): Promise<void> | undefined {
  const last = store.jobs.undoable;
  if (!last) return undefined;
  store.jobs.undoable = undefined;
  if (last.what === 'removal') return undoRemoval(store, last);
  const from = store.view.screen;
  // A gateway too old to sync does not know this parameter.
  const only = store.client.obstacle('worktrees.sync') ? undefined : last.what;
  return runJob(store, `Undoing the ${last.what} of ${namesOf(last.worktrees)}`, (options) => {
    const undoOne = async ({ id }: { id: string }) => {
      try {
        await store.client.call('worktrees.undo', { id, only }, options);
      } catch (error) {
        // What was in the way may be put right.
        store.jobs.undoable ??= last;
        throw error;
      }
      if (from === 'Worktrees') await arriveAt(store, id, from);
      return true;
    };
    return actOnEach(
      last.worktrees,
      options,
      undoOne,
      (undone) => `Undid the ${last.what} of ${namesOf(undone)}.`,
    );
  });
}

async function undoRemoval(store: Store, removal: Undoable): Promise<void> {
  await restore(store, removal.worktrees);
  const removed = new Set(store.lists.worktrees.filter((row) => !isLive(row)).map(({ id }) => id));
  const left = removal.worktrees.filter(({ id }) => removed.has(id));
  if (left.length > 0) store.jobs.undoable ??= { ...removal, worktrees: left };
}
