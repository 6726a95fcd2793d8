import { dirname } from 'node:path';
import { findObjects } from '../../git/objects.ts';
import { changeRefs, listRefs } from '../../git/refs.ts';
import { type Entry, isLive } from '../../model/entry.ts';
import { messageOf } from '../../model/errors.ts';
import { pinRefsFor, snapshotRefFor } from '../../model/names.ts';
import { someOf } from '../../model/text.ts';
import { intactManifest, type Manifest, readManifest, storeOf } from '../../store/manifest.ts';
import { exists } from '../../system/files.ts';
import { fromRaw, onDisk } from '../../system/raw-path.ts';
import type { Context } from '../context.ts';
import { withPlaces } from '../recovery.ts';
import { faultOf, gitOf, remedyFor } from '../worktrees/checkout.ts';
import { hasDeadLock, passOnLock } from '../worktrees/holds.ts';
import { removeHeld } from '../worktrees/remove-steps.ts';
import { relink } from '../worktrees/repair.ts';
import { afterStateMove, findMovedCheckout } from '../worktrees/whereabouts.ts';
import { type Problem, RUN_FIX } from './problem.ts';
import { asLive, wasRestored } from './rebuild.ts';
import { relocate } from './relocate.ts';

/** Compares each record with the disk and with git. */
export async function checkWorktrees(context: Context, folder: string | undefined): Promise<Problem[]> {
  const { registry, journal, layout } = context;
  // What has moved with its repository or the state folder has been reported with that.
  const entries = registry
    .read()
    .worktrees.filter(
      (entry) => faultOf(entry)?.kind !== 'repository' && afterStateMove(layout, entry) === entry.path,
    );
  const problems: Problem[] = [];
  for (const commonDir of new Set(entries.map((entry) => entry.commonDir))) {
    const listed = await listRefs(
      gitOf(context, { commonDir }),
      snapshotRefFor(''),
      dirname(pinRefsFor('id')),
    );
    const refs = new Map(listed.map(({ name, id }) => [name, id]));
    for (const entry of entries.filter((other) => other.commonDir === commonDir)) {
      const found = await (isLive(entry)
        ? checkLive(context, entry, folder)
        : checkSnapshot(context, entry, refs));
      // Another process may be at work on it, or have been since the records were read.
      if (found && !journal.ids().includes(entry.id) && isCurrent(context, entry))
        problems.push({ subject: entry.name, ...found });
    }
  }
  return problems;
}

type Found = Omit<Problem, 'subject'> | undefined;

async function checkLive(context: Context, entry: Entry, folder: string | undefined): Promise<Found> {
  const fault = faultOf(entry);
  if (!fault) {
    if (!hasDeadLock(entry)) return undefined;
    const clear = async () => passOnLock(context.layout, entry);
    return mendable(context, entry, 'It is locked by a process that has died.', clear, 'Cleared the lock.');
  }
  const problem = `It is broken: ${fault.message}.`;
  if (fault.kind !== 'folder')
    return mendable(
      context,
      entry,
      problem,
      () => relink(context, entry),
      'Linked it to its repository again.',
    );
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
  const save = async () => {
    const { snapshotError } = await removeHeld(context, entry, { reason: 'missing', byPerson: false });
    if (snapshotError) throw new Error(snapshotError);
  };
  const done = `Saved its commits and staged work; "coppice restore ${entry.id}" brings them back.`;
  return { ...mendable(context, entry, problem, save, done), remedy: remedyFor(fault) };
}

async function checkSnapshot(
  context: Context,
  entry: Entry,
  refs: ReadonlyMap<string, string>,
): Promise<Found> {
  if (wasRestored(context.layout, entry))
    return outOfDate(context, entry, 'It has been restored', asLive(entry));
  const remedy = `"coppice purge ${entry.id}" drops the record; docs/recovery.md shows how to get at what is left.`;
  let manifest: Manifest;
  try {
    manifest = readManifest(context.layout, entry.id);
  } catch (error) {
    return { problem: messageOf(error), remedy };
  }
  const wanted = Object.entries(manifest.refs).filter(([ref, to]) => refs.get(ref) !== to);
  if (wanted.length > 0) {
    const git = gitOf(context, entry);
    if (
      (
        await findObjects(
          git,
          wanted.map(([, id]) => id),
        )
      ).length < wanted.length
    )
      return { problem: 'Its snapshot commit is gone.', remedy };
    const remake = () =>
      changeRefs(
        git,
        wanted.map(([ref, to]) => ({ ref, to })),
      );
    return mendable(
      context,
      entry,
      'Its snapshot ref has been deleted or moved.',
      remake,
      'Made the ref again.',
    );
  }
  const { files } = storeOf(context.layout, entry.id);
  const lost = manifest.kept.filter(({ path, size }) => size > 0 && !exists(onDisk(files, path)));
  if (lost.length === 0) return undefined;
  const names = someOf(lost.map(({ path }) => fromRaw(path)));
  return { problem: `${files} has lost ${names}.`, remedy: 'A restore brings back the rest.' };
}

function outOfDate(context: Context, entry: Entry, what: string, corrected: Entry): Found {
  const put = () => context.registry.update((change) => change.put('worktrees', corrected));
  return mendable(context, entry, `${what}, but its record does not say so.`, put, 'Corrected the record.');
}

function mendable(
  context: Context,
  entry: Entry,
  problem: string,
  work: () => Promise<unknown>,
  done: string,
) {
  const mend = () =>
    withPlaces(context, [entry.path], async () => {
      if (!isCurrent(context, entry)) throw new Error('it has changed meanwhile.');
      await work();
      return done;
    });
  return { problem, remedy: RUN_FIX, mend };
}

function isCurrent({ registry }: Context, entry: Entry): boolean {
  return JSON.stringify(registry.get('worktrees', entry.id)) === JSON.stringify(entry);
}
