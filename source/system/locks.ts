import fs from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { hasCode } from '../model/errors.ts';
import { lstat, makePrivateFolder, unlessMissing } from './files.ts';

/** Calling it frees the lock. A child process that inherits `descriptor` holds the lock if we die. */
export type Release = (() => void) & { descriptor: number };

type NativeLocks = { tryLock(descriptor: number, offset: 0, length: 0, exclusive: boolean): void };
let native: NativeLocks | undefined;

/** Asking takes microseconds, unless the process that asks is suspended just then. */
const ASKER_PATIENCE_MS = 2000;

/** A kernel lock: free as soon as its holder dies, and never before. */
export function tryLock(path: string): Release | undefined {
  makePrivateFolder(dirname(path));
  const deadline = performance.now() + ASKER_PATIENCE_MS;
  for (;;) {
    const descriptor = fs.openSync(path, 'a+', 0o600);
    const locked = lockDescriptor(descriptor, 'exclusive');
    // The last holder unlinks the file, so the one that we locked may no longer be the one at `path`.
    if (locked && fs.fstatSync(descriptor).ino === lstat(path)?.ino) {
      const release = () => {
        try {
          fs.rmSync(path, { force: true });
        } finally {
          fs.closeSync(descriptor);
        }
      };
      return Object.assign(release, { descriptor });
    }
    fs.closeSync(descriptor);
    if (locked) continue;
    if (isLocked(path) || performance.now() > deadline) return undefined;
    // Only someone who was asking stood in the way.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random());
  }
}

function lockDescriptor(descriptor: number, kind: 'exclusive' | 'shared'): boolean {
  // The package's own search for this file takes longer than any locking. Its version is pinned.
  const addon = `fs-native-extensions/prebuilds/${process.platform}-${process.arch}/fs-native-extensions.node`;
  native ??= createRequire(import.meta.url)(addon) as NativeLocks;
  try {
    native.tryLock(descriptor, 0, 0, kind === 'exclusive');
    return true;
  } catch (error) {
    if (hasCode(error, 'EAGAIN')) return false;
    throw error;
  }
}

/** Writes nothing. It asks with a shared lock, which no other asker notices and `tryLock` tells from a holder's. */
export function isLocked(path: string): boolean {
  const descriptor = unlessMissing(() => fs.openSync(path, 'r'));
  if (descriptor === undefined) return false;
  try {
    return !lockDescriptor(descriptor, 'shared');
  } finally {
    fs.closeSync(descriptor);
  }
}

const queues = new Map<string, PQueue>();

type Waiting = { signal?: AbortSignal; onWait?: () => void };

/** Runs `work` under the lock. Callers in one process get it in the order in which they asked. */
export async function withLock<Result>(
  path: string,
  work: (descriptor: number) => Result | Promise<Result>,
  { signal, onWait }: Waiting = {},
): Promise<Result> {
  signal?.throwIfAborted();
  const queue = queues.get(path) ?? new PQueue({ concurrency: 1 }).on('idle', () => queues.delete(path));
  queues.set(path, queue);
  // Only the wait may be abandoned: work that has begun keeps its turn until it ends.
  const waiting = new AbortController();
  const abandon = () => waiting.abort(signal?.reason);
  signal?.addEventListener('abort', abandon);
  const turn = async () => {
    signal?.removeEventListener('abort', abandon);
    const release = await acquire(path, { signal, onWait });
    try {
      return await work(release.descriptor);
    } finally {
      release();
    }
  };
  return queue.add(turn, { signal: waiting.signal });
}

const inherited = new Set<number>();
const ORPHAN_PATIENCE_MS = 3000;

/** For every short program that we start to inherit. */
export const inheritedLocks = (): number[] => [...inherited];

/**
 * Git outlives a `kill -9` of ours. This first lets the programs of a dead holder end, so that none of them
 * writes behind the back of `work`. Callers must take turns.
 */
export async function afterOrphans<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  const release =
    tryLock(path) ??
    (await acquire(path, { signal: AbortSignal.timeout(ORPHAN_PATIENCE_MS) }).catch(() => {
      // A daemon or a hung filter may never let go.
      fs.rmSync(path, { force: true });
      return acquire(path, {});
    }));
  inherited.add(release.descriptor);
  try {
    return await work();
  } finally {
    inherited.delete(release.descriptor);
    release();
  }
}

/** Polls, because a blocking wait would tie up one of Node's four file threads. */
async function acquire(path: string, { signal, onWait }: Waiting): Promise<Release> {
  for (let attempt = 1; ; attempt++) {
    const release = tryLock(path);
    if (release) return release;
    if (attempt === 20) onWait?.();
    await sleep(Math.min(attempt, 25) * (0.5 + Math.random()), undefined, { signal });
  }
}
