import { dirname } from 'node:path';
import type { Entry } from '../../model/entry.ts';
import { intactManifest } from '../../store/manifest.ts';
import { exists } from '../../system/files.ts';
import { EVIDENCE, evidenceFor } from '../checkout/evidence.ts';
import { holdsOnlyLeftovers, moveLeftoversAside } from '../checkout/leftovers.ts';
import { findMovedCheckout } from '../checkout/moved.ts';
import { relink, remedyForStranded, whyStranded } from '../checkout/repair.ts';
import { type Fault, faultOf, remedyFor } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { hasDeadLock, passOnLock } from '../core/leases.ts';
import { removeLocked } from '../lifecycle/remove/steps.ts';
import { type Found, mendable, outOfDate } from './mendable.ts';
import { relocate } from './relocate.ts';

export async function checkLive(context: Context, entry: Entry, folder: string | undefined): Promise<Found> {
  const fault = faultOf(entry);
  if (!fault) {
    if (!hasDeadLock(entry)) return undefined;
    const clear = async () => passOnLock(context.layout, entry);
    return mendable(context, entry, 'It is locked by a process that has died.', clear, 'Cleared the lock.');
  }
  const isVacant = await holdsOnlyLeftovers(context, entry);
  const why = await whyStranded(context, entry);
  const stranded = why && { problem: `It is broken: ${why}.`, remedy: remedyForStranded(context, entry) };
  if (!isVacant) return stranded || checkUnlinked(context, entry, fault);
  const problem = `It is broken: its folder ${entry.path} ${exists(entry.path) ? 'holds only ignored leftovers' : 'is missing'}.`;
  const saved = intactManifest(context.layout, entry.id)?.entry;
  if (saved) return outOfDate(context, entry, 'It has been removed', saved);
  const path = await findMovedCheckout(context, entry, folder);
  if (path) {
    const follow = () => relocate(context, { entries: [entry], followed: (old) => ({ ...old, path }) });
    const moved = `It has been moved to ${path}, but its record does not say so.`;
    return mendable(context, entry, moved, follow, 'Corrected the record.');
  }
  if (entry.adopted && !exists(dirname(entry.path)))
    return { problem, remedy: `If its disk is unplugged, plug it in. Otherwise: coppice remove ${entry.id}` };
  if (stranded) return stranded;
  const save = async () => {
    await moveLeftoversAside(context, entry);
    const { snapshotError } = await removeLocked(context, entry, { reason: 'missing', byPerson: false });
    if (snapshotError) throw new Error(snapshotError);
  };
  const done = `Saved its commits and staged work; "coppice restore ${entry.id}" brings them back.`;
  return {
    ...mendable(context, entry, problem, save, done),
    remedy: remedyFor({ ...fault, kind: 'folder' }),
  };
}

async function checkUnlinked(context: Context, entry: Entry, fault: Fault): Promise<Found> {
  const problem = `It is broken: ${fault.message}`;
  const link = () => relink(context, entry);
  if ((await evidenceFor(context, entry)) !== EVIDENCE.related)
    return mendable(context, entry, `${problem}.`, link, 'Linked it to its repository again.');
  const ifMoved = 'If its commits are in a repository that has moved, run "coppice doctor --fix" there';
  const done = `Linked it to ${entry.repoRoot} at its base, with all its files as they were. ${ifMoved}.`;
  return {
    ...mendable(
      context,
      entry,
      `${problem}, and its branch ${entry.branch} is not in ${entry.repoRoot}.`,
      link,
      done,
    ),
    remedy: `${ifMoved}; otherwise here, which keeps its files.`,
  };
}
