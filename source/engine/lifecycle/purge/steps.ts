import { changeRefs } from '../../../git/refs.ts';
import type { Entry } from '../../../model/entry.ts';
import { checkpointRefFor, pinRefsFor, snapshotRefFor } from '../../../model/names.ts';
import { intactManifest, storeOf } from '../../../store/manifest.ts';
import { discard } from '../../../store/trash.ts';
import { clearStaleRefLocks } from '../../branches/own-branch.ts';
import { faultOf, gitOf } from '../../core/checkout.ts';
import type { Context } from '../../core/context.ts';
import { withRepository } from '../../core/locks.ts';
import { unlockNestedWorktrees } from '../../snapshots/links.ts';
import { snapshotRefsOf } from '../../snapshots/pins.ts';

export async function finishPurge(context: Context, entry: Entry): Promise<void> {
  const { layout } = context;
  const store = storeOf(layout, entry.id);
  // The record goes first, so that nothing half deleted is ever listed as restorable.
  await context.registry.update((change) => change.delete('worktrees', entry.id));
  if (faultOf(entry)?.kind !== 'repository') {
    await clearStaleRefLocks(entry, [
      snapshotRefFor(entry.id),
      checkpointRefFor(entry.id),
      `${pinRefsFor(entry.id)}commit`,
    ]);
    await deleteSnapshotRefs(context, entry);
  }
  const manifest = intactManifest(layout, entry.id);
  if (manifest) unlockNestedWorktrees(manifest);
  discard(layout, store.root, layout.checkpoints(entry.id));
  context.journal.clear(entry.id);
}

export async function deleteSnapshotRefs(context: Context, entry: Entry): Promise<void> {
  const git = gitOf(context, entry);
  const refs = [...(await snapshotRefsOf(git, entry.id)), checkpointRefFor(entry.id)];
  await withRepository(context, entry.commonDir, () =>
    changeRefs(
      git,
      refs.map((ref) => ({ ref })),
    ),
  );
}
