import { isLiveSession, type Session } from '../../model/session.ts';
import { isLocked } from '../../system/locks.ts';
import type { Context } from '../core/context.ts';
import { followReports } from './live/follow.ts';
import { turnLock } from './turn-locks.ts';

/** Brings the records up to date with live agents, and marks the sessions whose process died during a turn. */
export async function noteInterruptions(context: Context): Promise<void> {
  const { registry, layout } = context;
  await followReports(context);
  const wasInterrupted = (session: Session) =>
    session.state === 'running' && !isLiveSession(session) && !isLocked(turnLock(layout, session));
  if (!registry.read().sessions.some(wasInterrupted)) return;
  await registry.update((change) => {
    for (const session of change.data.sessions.filter(wasInterrupted)) {
      change.put('sessions', {
        ...session,
        state: 'interrupted',
        requests: undefined,
        unseen: true,
        reason: 'Its process ended during the turn; its work is kept.',
      });
    }
  });
}
