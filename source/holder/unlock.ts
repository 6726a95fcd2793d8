import fs from 'node:fs';
import { passOnLock } from '../engine/core/leases.ts';
import { lockFile } from '../engine/core/locks.ts';
import type { Launch } from '../model/terminal/protocol.ts';
import type { Layout } from '../store/layout.ts';
import { withLock } from '../system/locks.ts';

const PATIENCE_MS = 1000;

/** Coppice ignores the lock of a process that has ended, but git does not. */
export function unlockWorktree(layout: Layout, { name, worktree }: NonNullable<Launch['lease']>) {
  const unlock = () => {
    fs.rmSync(layout.leases(name), { force: true });
    passOnLock(layout, worktree, process.pid);
  };
  return withLock(lockFile(layout, 'place', worktree.path), unlock, {
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
}
