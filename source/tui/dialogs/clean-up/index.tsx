import { count } from '../../../model/text.ts';
import type { Cleanup } from '../../../model/worktree.ts';
import { runJob } from '../../actions/run-job.ts';
import type { Store } from '../../store/store.ts';
import { explain } from '../../text/explain.ts';
import { confirm } from '../confirm/index.tsx';
import { CleanUpBox } from './clean-up-box.tsx';

const NO_PREVIEW =
  'This gateway cannot say beforehand what it would do. Cleanup snapshots and removes idle session and card worktrees, and drops expired snapshots.';

/** Shows what `gc` would do, then does it. */
export function previewCleanup(store: Store): void {
  const hasPreview = !store.client.obstacle('worktrees.status');
  let plan: Cleanup | string | undefined = hasPreview ? undefined : NO_PREVIEW;
  const render = () => <CleanUpBox plan={plan} />;
  const cleanUp = () =>
    runJob(store, 'Cleaning up', async (options) => {
      const { removed, snapshotsPruned, orphansDeleted } = await store.client.call(
        'worktrees.gc',
        {},
        options,
      );
      return `Removed ${count(removed.length, 'idle worktree')}, ${count(snapshotsPruned, 'expired snapshot')} and ${count(orphansDeleted, 'leftover')}.`;
    });
  const obstacle = () => (plan === undefined ? 'The preview is not here yet.' : undefined);
  store.dialogs.open(confirm(store, { render, verb: 'clean up', obstacle, onYes: cleanUp }));
  if (!hasPreview) return;
  void store.client
    .call('worktrees.gc', { dryRun: true, details: true })
    .catch(explain)
    .then((answer) => {
      plan = answer;
      store.redraw.soon();
    });
}
