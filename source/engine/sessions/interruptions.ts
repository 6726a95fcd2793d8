import type { Session } from '../../model/session.ts';
import { isLocked } from '../../system/locks.ts';
import type { Context } from '../core/context.ts';
import { turnLock } from './turn-locks.ts';

/** Marks the sessions whose process died during a turn. */
export async function noteInterruptions({ registry, layout }: Context): Promise<void> {
  const wasInterrupted = (session: Session) =>
    session.state === 'running' && !isLocked(turnLock(layout, session));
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
