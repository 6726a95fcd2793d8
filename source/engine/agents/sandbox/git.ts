import fs from 'node:fs';
import { join } from 'node:path';
import { makeStandIn } from '../../../git/stand-in.ts';
import type { Entry } from '../../../model/entry.ts';
import { CoppiceError, messageOf } from '../../../model/errors.ts';
import { discard } from '../../../store/trash.ts';
import { readVersioned, writeVersioned } from '../../../store/versioned.ts';
import { exists, listFolder, makePrivateFolder } from '../../../system/files.ts';
import { tryLock, withLock } from '../../../system/locks.ts';
import { type Context, uninterruptible } from '../../core/context.ts';
import { lockFile } from '../../core/locks.ts';
import { type Departure, readTips, takeWorkIn } from './work.ts';

/** Lends a sandboxed agent a stand-in for its worktree's git folders, and afterwards takes its work in. */
export function withStandIn<Result>(
  context: Context,
  entry: Entry,
  work: (standIn: string) => Promise<Result>,
) {
  const { standIn, note, lock } = pathsOf(context, entry.id);
  const lend = async () => {
    await takeBackWork(context, entry.id);
    makePrivateFolder(standIn);
    await makeStandIn(standIn, entry);
    const before = await readTips(context.git, standIn);
    writeVersioned(note, { entry, before, at: context.host.now() } satisfies Departure);
    return work(standIn).finally(() => takeBackWork(context, entry.id));
  };
  const onWait = () => context.notify('progress', 'Waiting for the other sandboxed agent in this worktree');
  return withLock(lock, lend, { signal: context.signal, onWait });
}

/** Takes in the commits of sandboxed agents whose Coppice died under them. */
export async function recoverSandboxes(context: Context): Promise<void> {
  for (const id of listFolder(context.layout.sandboxes())) {
    const release = tryLock(pathsOf(context, id).lock);
    if (!release) continue;
    await takeBackWork(context, id)
      .catch((error) => context.notify('warning', messageOf(error)))
      .finally(release);
  }
}

async function takeBackWork(context: Context, id: string): Promise<void> {
  const { folder, standIn, note } = pathsOf(context, id);
  const departure = readVersioned<Departure>(note);
  try {
    if (departure && exists(standIn))
      await takeWorkIn(uninterruptible(context), standIn, departure, (next) => writeVersioned(note, next));
  } catch (error) {
    const name = departure?.entry.name;
    const kept = context.layout.rescued(`${context.host.now()}-${name}-sandbox`);
    makePrivateFolder(context.layout.rescued());
    fs.renameSync(folder, kept);
    throw new CoppiceError(
      'refused',
      `The commits of the sandboxed agent in "${name}" could not be taken in: ${messageOf(error)}`,
      `Its files are in the worktree, and its git folder is in ${kept}.`,
    );
  }
  discard(context.layout, folder);
}

function pathsOf(context: Context, id: string) {
  const folder = context.layout.sandboxes(id);
  const lock = lockFile(context.layout, 'sandbox', id);
  return { folder, lock, standIn: join(folder, 'git'), note: join(folder, 'departure.json') };
}
