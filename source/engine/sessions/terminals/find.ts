import { CoppiceError, hasCode } from '../../../model/errors.ts';
import type { Session } from '../../../model/session.ts';
import { AGENT_TERMINAL } from '../../../model/terminal/terminal.ts';
import { someOf } from '../../../model/text.ts';
import { listTerminals, type Terminal } from '../../../store/terminals.ts';
import type { Context } from '../../core/context.ts';
import { findEntry } from '../../core/lookup.ts';
import { findSession } from '../find.ts';

/** Whose terminals a person means by a session or a worktree. */
export function findOwner({ registry }: Context, reference: string): { owner: string; session?: Session } {
  try {
    const session = findSession(registry, reference);
    return { owner: session.worktree?.id ?? session.sessionId, session };
  } catch (error) {
    if (!hasCode(error, 'not-found')) throw error;
    return { owner: findEntry(registry, reference, 'any').id };
  }
}

/** With no name it takes the agent's, else the first that is open, else the last that was. */
export function chooseTerminal(context: Context, reference: string, name?: string) {
  const { owner, session } = findOwner(context, reference);
  const all = listTerminals(context.layout, owner);
  const named = all.find((each) => each.name === (name ?? AGENT_TERMINAL));
  const terminal = name === undefined ? (named ?? all.find(({ isOpen }) => isOpen) ?? all.at(-1)) : named;
  if (!terminal) throw noSuchTerminal(reference, name, all);
  return { terminal, session: terminal.name === AGENT_TERMINAL ? session : undefined };
}

function noSuchTerminal(reference: string, name: string | undefined, all: Terminal[]): CoppiceError {
  return new CoppiceError(
    'not-found',
    `"${reference}" has no terminal${name === undefined ? '' : ` named "${name}"`}.`,
    all.length > 0
      ? `It has: ${someOf(all.map((each) => each.name))}.`
      : `"coppice attach ${reference}" opens one.`,
  );
}
