import { isLive } from '../../../model/entry.ts';
import { type ForgeNotes, readForgeNotes } from '../../../store/forge-notes.ts';
import type { StateFolder } from '../../core/context.ts';

export const MINUTE_MS = 60_000;
export const LONGEST_PAUSE_MS = 60 * MINUTE_MS;
/** A caller that may lack the user's sign-in leaves the turns to those who have it. */
const AFTER_BARE_FAILURE_MS = 10 * MINUTE_MS;
/** Repositories whose turns are close together share one waking. */
const SHORTEST_SLEEP_MS = 5000;

export function isDue(notes: ForgeNotes, now: number, isBare: boolean): boolean {
  const since = (time = 0) => Math.abs(now - time);
  if (isBare && since(notes.bareFailedAt) < AFTER_BARE_FAILURE_MS) return false;
  return pauseLeft(notes, now) <= 0 && since(notes.askedAt) >= MINUTE_MS;
}

/** Another process may have taken the last turn, and a whole minute's sleep would then miss the next. */
export function untilNextQuestion({ layout, registry }: StateFolder, now: number): number {
  const live = registry.read().worktrees.filter(isLive);
  const waits = [...new Set(live.map(({ commonDir }) => commonDir))]
    .map((commonDir) => (readForgeNotes(layout, commonDir).askedAt ?? 0) + MINUTE_MS - now)
    .filter((wait) => wait > -SHORTEST_SLEEP_MS);
  return Math.max(SHORTEST_SLEEP_MS, Math.min(MINUTE_MS, ...waits));
}

/** A pause that is longer than any was set before the clock was put back. */
export function pauseLeft({ limit }: ForgeNotes, now: number): number {
  const left = (limit?.until ?? now) - now;
  return left > LONGEST_PAUSE_MS ? 0 : left;
}
