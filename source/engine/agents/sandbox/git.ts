import fs from 'node:fs';
import { join } from 'node:path';
import { makeStandIn } from '../../../git/stand-in.ts';
import type { Entry } from '../../../model/entry.ts';
import { CoppiceError, messageOf } from '../../../model/errors.ts';
import { readReport } from '../../../store/agent-reports.ts';
import { discard } from '../../../store/trash.ts';
import { readVersioned, writeVersioned } from '../../../store/versioned.ts';
import { inBubblewrap, type Mount } from '../../../system/bubblewrap.ts';
import { exists, listFolder, makePrivateFolder, realPath } from '../../../system/files.ts';
import { tryLock, withLock } from '../../../system/locks.ts';
import { capture } from '../../../system/process.ts';
import { type Context, uninterruptible } from '../../core/context.ts';
import { lockFile } from '../../core/locks.ts';
import { type Departure, readTips, takeWorkIn } from './work.ts';

/** Lends a sandboxed agent a stand-in for its worktree's git folders, and afterwards takes its work in. */
export function withStandIn<Result>(
  context: Context,
  { entry, isLive }: Pick<Departure, 'entry' | 'isLive'>,
  work: (standIn: string) => Promise<Result>,
) {
  const { standIn, note, lock } = pathsOf(context, entry.id);
  const lend = async () => {
    if (isInUse(context, entry.id))
      throw new CoppiceError(
        'locked',
        `A sandboxed agent is open in "${entry.name}".`,
        'Stop its session first.',
      );
    await takeBackWork(context, entry.id);
    makePrivateFolder(standIn);
    await makeStandIn(standIn, entry);
    const before = await readTips(context.git, standIn);
    writeVersioned(
      note,
      { entry, before, at: context.host.now(), isLive } satisfies Departure,
      isLive ? 2 : 1,
    );
    return work(standIn).finally(() => isInUse(context, entry.id) || takeBackWork(context, entry.id));
  };
  const onWait = () => context.notify('progress', 'Waiting for the other sandboxed agent in this worktree');
  return withLock(lock, lend, { signal: context.signal, onWait });
}

/** Takes in what a live sandboxed agent has committed, from a copy of its stand-in, since it may write there at any time. */
export async function takeWorkSoFar(context: Context, entry: Entry): Promise<void> {
  const { folder, standIn, note, lock } = pathsOf(context, entry.id);
  if (!exists(note)) return;
  await withLock(lock, async () => {
    const departure = readVersioned<Departure>(note);
    if (!departure || !isInUse(context, entry.id))
      return departure?.isLive && takeBackWork(context, entry.id);
    const copy = join(folder, 'copy');
    const save = (next: Departure) => writeVersioned(note, next, 2);
    discard(context.layout, copy);
    await copyConfined(context, standIn, copy);
    const before = await takeWorkIn(context, copy, departure, save);
    save({ ...departure, before, at: context.host.now(), landing: undefined });
    discard(context.layout, copy);
  });
}

/** The agent could swap a folder for a link meanwhile, so `cp` sees no more than the agent does. */
async function copyConfined({ layout, host }: Context, from: string, to: string): Promise<void> {
  makePrivateFolder(to);
  const mounts: Mount[] = [
    ...[layout.root, realPath('/tmp'), realPath('/run')].map((path) => ({ access: 'hidden' as const, path })),
    { access: 'read', path: from },
    { access: 'write', path: to },
  ];
  const copying = {
    program: 'cp',
    args: ['-RP', '--preserve=timestamps', `${from}/.`, to],
    env: { PATH: host.env.PATH },
  };
  const { code, stderr } = await capture(inBubblewrap(copying, { mounts, network: false }));
  if (code !== 0)
    throw new CoppiceError('system', `The sandboxed agent's commits are not taken in yet: ${stderr.trim()}`);
}

/** A live agent keeps its stand-in for as long as its terminal is open, though no process of ours holds the lock. */
function isInUse(context: Context, id: string): boolean {
  return (
    readReport(context.layout, id).isOpen &&
    readVersioned<Departure>(pathsOf(context, id).note)?.isLive === true
  );
}

/** Takes in the commits of sandboxed agents whose terminal has ended, or whose Coppice died under them. */
export async function recoverSandboxes(context: Context): Promise<void> {
  for (const id of listFolder(context.layout.sandboxes())) {
    const release = isInUse(context, id) ? undefined : tryLock(pathsOf(context, id).lock);
    if (!release) continue;
    const recover = async () => isInUse(context, id) || takeBackWork(context, id);
    await recover()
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
