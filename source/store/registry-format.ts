import type { Card } from '../model/card.ts';
import type { Entry } from '../model/entry.ts';
import { isLiveSession, type Session } from '../model/session.ts';

type Records = { worktrees: readonly Entry[]; sessions: readonly Session[]; cards: readonly Card[] };

/**
 * The first release passes over keys that it does not know, and may still be running as a gateway or UI.
 * While a record holds something that it would do harm by ignoring, the registry has a version that it refuses.
 */
export function needsFormat2({ worktrees, sessions, cards }: Records): boolean {
  return [
    worktrees.some(({ foreignBranch, untrusted }) => foreignBranch || untrusted),
    worktrees.some(
      ({ restricted, ownerKind, removedAt }) => restricted && ownerKind !== 'manual' && !removedAt,
    ),
    cards.some(({ restricted, status }) => restricted && status !== 'done'),
    [...sessions, ...cards].some(({ permissions }) => permissions === 'ask'),
    sessions.some(isLiveSession),
  ].includes(true);
}
