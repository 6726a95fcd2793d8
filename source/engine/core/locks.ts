import { createHash } from 'node:crypto';
import type { Layout } from '../../store/layout.ts';
import { withLock } from '../../system/locks.ts';
import type { Context } from './context.ts';

// Locks are always taken in this order, which rules out a deadlock:
// card, session, paths (sorted), repository, registry.

export function lockFile(layout: Layout, kind: string, subject: string): string {
  return layout.locks(`${kind}-${createHash('sha256').update(subject).digest('hex').slice(0, 24)}`);
}

/** Held briefly, around changes to the list of worktrees, to branches and to shared git config. */
export function withRepository<Result>(context: Context, commonDir: string, work: () => Promise<Result>) {
  return withLock(lockFile(context.layout, 'repository', commonDir), work);
}
