import { setTimeout as sleep } from 'node:timers/promises';
import { CoppiceError } from '../../model/errors.ts';
import type { Session, SessionRow } from '../../model/session.ts';
import type { Context } from '../core/context.ts';
import { noteInterruptions } from './interruptions.ts';
import { toRow } from './list.ts';
import { catchUp } from './live/catch-up.ts';
import { hasUnfinishedTurn } from './turn-locks.ts';

const POLL_MS = 100;

/** The session's row, once no turn is running or queued in any process, or (unless `untilEnded`) one waits for a person. */
export async function waitForSession(
  context: Context,
  session: Session,
  {
    timeoutSeconds = Number.POSITIVE_INFINITY,
    untilEnded,
  }: { timeoutSeconds?: number; untilEnded?: boolean },
): Promise<SessionRow & { timedOut?: boolean }> {
  const deadline = performance.now() + timeoutSeconds * 1000;
  for (;;) {
    // Asked first: a turn records how it ended before it lets go of its mark.
    const isBusy = hasUnfinishedTurn(context.layout, session);
    await noteInterruptions(context);
    const current = context.registry.get('sessions', session.id);
    if (!current) throw new CoppiceError('not-found', `The session ${session.id} has been deleted.`);
    const row = toRow(current);
    if (row.state === 'waiting' ? !untilEnded : !isBusy && row.state !== 'running') {
      // Whoever waited may go on to read the turn, or to merge it.
      await catchUp(context, session);
      return row;
    }
    if (performance.now() >= deadline) return { ...row, timedOut: true };
    context.gone?.throwIfAborted();
    await sleep(POLL_MS, undefined, { signal: context.signal });
  }
}
