import type { WorktreeRecord } from '../../../model/worktree.ts';
import { actOnEach, namesOf } from '../../actions/each.ts';
import { runJob } from '../../actions/run-job.ts';
import type { Store } from '../../store/store.ts';
import { confirm } from '../confirm/index.tsx';

export function askToPurge(store: Store, snapshots: WorktreeRecord[]): void {
  const purge = () => {
    store.view.marked.clear();
    return runJob(store, `Purging ${namesOf(snapshots)}`, (options) => {
      const purgeOne = async ({ id }: WorktreeRecord) =>
        (await store.client.call('worktrees.purge', { id }, options)).purged;
      return actOnEach(snapshots, options, purgeOne, (purged) => `Purged ${namesOf(purged)}.`);
    });
  };
  store.dialogs.open(
    confirm(store, {
      title: 'Purge for good?',
      items: snapshots.map(({ name }) => name),
      danger: 'Work that is only in a snapshot goes with it. This cannot be undone.',
      verb: 'purge',
      onYes: purge,
    }),
  );
}
