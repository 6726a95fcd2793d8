import { type Entry, isLive } from '../../model/entry.ts';
import type { Context } from '../context.ts';
import { withPlaces } from '../recovery.ts';
import { expectSound, faultOf } from './checkout.ts';
import { moveLeftoversAside } from './leftovers.ts';
import { currentEntry } from './lookup.ts';
import { removeHeld } from './remove-steps.ts';
import { relink } from './repair.ts';
import { restoreHeld } from './restore.ts';
import { expectNotMoved } from './whereabouts.ts';

/** The worktree as a sound checkout: restored if it was removed or deleted by hand, and relinked if need be. */
export function readyToUse(context: Context, seen: Entry): Promise<Entry> {
  return withPlaces(context, [seen.path], async () => {
    const entry = currentEntry(context.registry, seen, 'any');
    if (!isLive(entry)) {
      context.notify('info', `Restoring "${entry.name}" from its snapshot.`);
      return restoreHeld(context, entry);
    }
    // A folder that was deleted, and then made again by a bundler, is still a deleted checkout.
    await moveLeftoversAside(context, entry);
    const fault = faultOf(entry);
    if (!fault) return entry;
    if (fault.kind === 'repository') expectSound(entry);
    await expectNotMoved(context, entry);
    context.notify('warning', `Repairing "${entry.name}": ${fault.message}.`);
    if (fault.kind !== 'folder') return relink(context, entry);
    await removeHeld(context, entry, { reason: 'missing', byPerson: false });
    return restoreHeld(context, currentEntry(context.registry, entry, 'removed'));
  });
}
