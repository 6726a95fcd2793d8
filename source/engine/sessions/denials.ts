import type { RunResult } from '../../model/session.ts';
import { someOf } from '../../model/text.ts';
import type { Denial } from '../agents/execute.ts';

const MAX_LISTED = 100;
const MAX_NAMED = 200;

const REMEDY = {
  run: 'To allow it, start the work at a terminal or in the UI and answer, or give --permissions all.',
  turn: 'To allow it, send the message again at a terminal or with the UI open, and answer.',
};

/** Work of which a part was refused unasked is not known to be good, so a run keeps it for a person. */
export function withDenials(
  ran: RunResult,
  denials: readonly Denial[],
  { isRun, willCommit }: { isRun: boolean; willCommit: boolean },
): RunResult {
  if (denials.length === 0) return ran;
  const denied = denials.slice(0, MAX_LISTED).map(({ title }) => ({ title }));
  const missed = denials.filter(({ onlyCommits }) => !(onlyCommits && willCommit));
  if (missed.length === 0) return { ...ran, denied };
  const titles = [...new Set(missed.map(({ title }) => quote(title)))];
  const refusal = `Refused, because there was nobody to ask: ${someOf(titles)}. ${REMEDY[isRun ? 'run' : 'turn']}`;
  return {
    ...ran,
    denied,
    exit: isRun && ran.exit === 'success' ? 'keep-alive' : ran.exit,
    reason: ran.reason ? `${ran.reason}\n${refusal}` : refusal,
  };
}

const quote = (title: string) => `"${title.length > MAX_NAMED ? `${title.slice(0, MAX_NAMED)}…` : title}"`;
