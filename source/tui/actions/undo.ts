import type { Ui } from '../ui.ts';
import { actOnEach, namesOf } from './each.ts';
import { arriveAt } from './jump.ts';
import { restore } from './restore.ts';

/** Undoes this UI's own last removal or merge, whatever other processes have done since. */
export function undo(ui: Ui): Promise<void> | undefined {
  const last = ui.undoable;
  if (!last) return undefined;
  ui.undoable = undefined;
  if (last.what === 'removal') return restore(ui, last.worktrees);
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
