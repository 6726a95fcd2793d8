import type { Entry } from '../../model/entry.ts';
import { pinRefsFor, snapshotRefFor } from '../../model/names.ts';
import { intactManifest, storeOf } from '../../store/manifest.ts';
import { discard } from '../../store/trash.ts';
import type { Context } from '../context.ts';
import { withPlaces } from '../recovery.ts';
import { unlockNestedWorktrees } from '../snapshots/links.ts';
import { stage } from '../stage.ts';
import { faultOf } from './checkout.ts';
import { currentEntry } from './lookup.ts';
import { clearStaleRefLocks } from './own-branch.ts';
import { deleteSnapshotRefs } from './remove-steps.ts';

/** Drops a snapshot for good. Returns false if the worktree has been restored and removed again meanwhile. */
export function purgeSnapshot(context: Context, seen: Entry): Promise<boolean> {
  return withPlaces(context, [seen.path], async () => {
    const entry = currentEntry(context.registry, seen, 'removed');
    if (entry.removedAt !== seen.removedAt) return false;
    // Refuses one that a newer version wrote, before anything is touched.
    intactManifest(context.layout, entry.id);
    context.signal?.throwIfAborted();
    context.journal.write({ operation: 'purge', entry, places: [entry.path] });
    await stage(context, 'purge', entry, () => finishPurge(context, entry));
    return true;
  });
}

export async function finishPurge(context: Context, entry: Entry): Promise<void> {
  const { layout } = context;
  const store = storeOf(layout, entry.id);
  // The record goes first, so that nothing half deleted is ever listed as restorable.
  await context.registry.update((change) => change.delete('worktrees', entry.id));
  if (faultOf(entry)?.kind !== 'repository') {
    await clearStaleRefLocks(entry, [snapshotRefFor(entry.id), `${pinRefsFor(entry.id)}commit`]);
    await deleteSnapshotRefs(context, entry);
  }
  const manifest = intactManifest(layout, entry.id);
  if (manifest) unlockNestedWorktrees(manifest);
  discard(layout, store.root);
  context.journal.clear(entry.id);
}
