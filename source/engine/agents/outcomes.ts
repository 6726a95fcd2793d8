import { stripVTControlCharacters } from 'node:util';
import type { Agent } from './agent.ts';
import { BUILT_IN } from './built-ins.ts';
import type { Outcome } from './drivers/driver.ts';
import { ownCommand } from './interactive.ts';

// Each reason follows the agent's name.

const MAX_QUOTE = 1000;

export const SUCCESS: Outcome = { kind: 'exit', code: 0 };

export const failed = (reason: string): Outcome => ({ kind: 'failed', reason });

/** An agent's own words, as one short line. */
export function quote(words: string): string {
  const line = stripVTControlCharacters(words.slice(0, 4 * MAX_QUOTE))
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return line.length > MAX_QUOTE ? `${line.slice(0, MAX_QUOTE)}…` : line;
}

export function reportedError(agent: Agent, words: string, isSignedOut = false): Outcome {
  if (!isSignedOut) return failed(`failed: ${quote(words)}`);
  const command = builtInOf(agent)?.signIn ?? ownCommand(agent).join(' ');
  return failed(`is not signed in (${quote(words)}). Run "${command}" to sign in, then try again`);
}

/** For a failure that an unknown flag or method would explain. */
export function versionHint(agent: Agent): string {
  const builtIn = builtInOf(agent);
  return builtIn ? `. If it is older than ${builtIn.tested}, update it` : '';
}

const builtInOf = ({ builtIn, id }: Agent) => (builtIn ? BUILT_IN.get(id) : undefined);
