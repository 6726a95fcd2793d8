import type { CallOptions } from '../../../api/client.ts';
import type { Removal, WorktreeRecord } from '../../../model/worktree.ts';
import { actOnEach, namesOf } from '../../actions/each.ts';
import { runJob } from '../../actions/run-job.ts';
import type { Store } from '../../store/store.ts';
import { confirm } from '../confirm/index.tsx';
import { RemoveBox } from './remove-box.tsx';

export function askToRemove(store: Store, worktrees: WorktreeRecord[]): void {
  const render = () => <RemoveBox worktrees={worktrees} />;
  store.dialogs.open(
    confirm(store, { render, verb: 'remove', onYes: () => remove(store, worktrees, false) }),
  );
}

function remove(store: Store, worktrees: WorktreeRecord[], force: boolean): Promise<void> {
  store.view.marked.clear();
  const results = new Map<string, Removal>();
  const removeAll = (options: CallOptions) => {
    const removeOne = async (worktree: WorktreeRecord) => {
      const result = await store.client.call(
        'worktrees.remove',
        { id: worktree.id, ...(force && { force }) },
        options,
      );
      results.set(worktree.id, result);
      if (!result.removed) offerForce(store, worktree, result.snapshotError);
      return result.removed;
    };
    return actOnEach(worktrees, options, removeOne, (removed) => {
      const restorable = removed.filter(({ id }) => !results.get(id)?.snapshotError);
      store.jobs.undoable = restorable.length > 0 ? { what: 'removal', worktrees: restorable } : undefined;
      const undo = store.client.restoresExactly
        ? `; ${store.keymap.keyOf('undo')} to undo.`
        : `; ${store.keymap.keyOf('undo')} to undo, but for ignored and staged files.`;
      const ending = store.jobs.undoable ? undo : ', without a snapshot.';
      return `Removed ${namesOf(removed)}${ending}`;
    });
  };
  return runJob(store, `Removing ${namesOf(worktrees)}`, removeAll, { isUndoable: true });
}

/** Its key is not `y`, which has just been pressed for something that could be undone. */
function offerForce(store: Store, worktree: WorktreeRecord, cause = 'No reason was given.'): void {
  const warning = store.client.restoresExactly
    ? 'Forcing removes it without a snapshot. Its branch is kept, but uncommitted and ignored files are lost for good.'
    : 'Forcing removes it without a snapshot. Uncommitted and ignored files are lost for good, and its branch may be too.';
  store.dialogs.queue(
    confirm(store, {
      title: `The snapshot of ${worktree.name} failed, so it was not removed`,
      text: cause,
      danger: warning,
      verb: 'force the removal',
      keys: ['f'],
      onYes: () => remove(store, [worktree], true),
    }),
  );
}
