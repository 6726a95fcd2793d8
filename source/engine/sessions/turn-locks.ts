import type { Session } from '../../model/session.ts';
import type { Layout } from '../../store/layout.ts';
import { listFolder } from '../../system/files.ts';
import { isLocked, type Release, tryLock } from '../../system/locks.ts';
import { lockFile } from '../core/locks.ts';

/** Held for the whole of a turn. A session that says "running" without it has lost its process. */
export const turnLock = (layout: Layout, { id }: Session) => lockFile(layout, 'session', id);

const prefixOf = ({ sessionId }: Session) => `sent-${sessionId}-`;

const sentLocks = (layout: Layout, session: Session) =>
  listFolder(layout.locks())
    .filter((name) => name.startsWith(prefixOf(session)))
    .map((name) => layout.locks(name));

/** Shows every process that a message is on its way, from when it is sent until its turn has ended. */
export function markSent(layout: Layout, session: Session, runId: string): Release {
  // Releasing clears away what a dead process left.
  for (const path of sentLocks(layout, session)) tryLock(path)?.();
  for (;;) {
    const release = tryLock(layout.locks(prefixOf(session) + runId));
    if (release) return release;
  }
}

export const hasUnfinishedTurn = (layout: Layout, session: Session) =>
  sentLocks(layout, session).some((path) => isLocked(path));
