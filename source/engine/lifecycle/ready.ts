import { type Entry, isLive } from '../../model/entry.ts';
import { moveLeftoversAside } from '../checkout/leftovers.ts';
import { expectNotMoved } from '../checkout/moved.ts';
import { relink } from '../checkout/repair.ts';
import { expectSound, faultOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { currentEntry } from '../core/lookup.ts';
import { withPathsLocked } from '../core/operation.ts';
import { unattendedIn } from '../setup/gate.ts';
import { removeLocked } from './remove/steps.ts';
import { restoreLocked } from './restore/restore.ts';

/** The worktree as a sound checkout: restored if it was removed or deleted by hand, and relinked if need be. */
export function readyToUse(caller: Context, seen: Entry): Promise<Entry> {
  const context = unattendedIn(caller, seen);
  return withPathsLocked(context, [seen.path], async () => {
    const entry = currentEntry(context.registry, seen, 'any');
    if (!isLive(entry)) {
      context.notify('info', `Restoring "${entry.name}" from its snapshot.`);
      return restoreLocked(context, entry);
    }
    // A folder that was deleted, and then made again by a bundler, is still a deleted checkout.
    await moveLeftoversAside(context, entry);
    const fault = faultOf(entry);
    if (!fault) return entry;
    if (fault.kind === 'repository') expectSound(entry);
    await expectNotMoved(context, entry);
    context.notify('warning', `Repairing "${entry.name}": ${fault.message}.`);
    if (fault.kind !== 'folder') return relink(context, entry);
    await removeLocked(context, entry, { reason: 'missing', byPerson: false });
    return restoreLocked(context, currentEntry(context.registry, entry, 'removed'));
  });
}
