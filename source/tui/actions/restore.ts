import { hasCode, messageOf } from '../../model/errors.ts';
import { renameForm, type Snapshot } from '../dialogs/restore/index.ts';
import type { Store } from '../store/store.ts';
import { actOnEach, namesOf } from './each.ts';
import { arriveAt } from './jump.ts';
import { runJob } from './run-job.ts';

export function restore(store: Store, snapshots: Snapshot[]): Promise<void> {
  const from = store.view.screen;
  store.view.marked.clear();
  return runJob(store, `Restoring ${namesOf(snapshots)}`, (options) => {
    const restoreOne = async (snapshot: Snapshot) => {
      try {
        await store.client.call('worktrees.restore', { id: snapshot.id }, options);
      } catch (error) {
        if (!hasCode(error, 'taken') || store.client.obstacle('worktrees.status')) throw error;
        store.dialogs.queue(
          renameForm(store, snapshot, messageOf(error).replace(/ Use "restore --name.*/, '')),
        );
        return false;
      }
      await arriveAt(store, snapshot.id, from);
      return true;
    };
    const less = store.client.restoresExactly ? '' : ', without ignored and staged files';
    return actOnEach(snapshots, options, restoreOne, (restored) => `Restored ${namesOf(restored)}${less}.`);
  });
}
