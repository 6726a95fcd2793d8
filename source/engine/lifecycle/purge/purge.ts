import type { Entry } from '../../../model/entry.ts';
import { intactManifest } from '../../../store/manifest.ts';
import type { Context } from '../../core/context.ts';
import { currentEntry } from '../../core/lookup.ts';
import { withPathsLocked } from '../../core/operation.ts';
import { stage } from '../../core/stage.ts';
import { finishPurge } from './steps.ts';

/** Drops a snapshot for good. Returns false if the worktree has been restored and removed again meanwhile. */
export function purgeSnapshot(context: Context, seen: Entry): Promise<boolean> {
  return withPathsLocked(context, [seen.path], async () => {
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
