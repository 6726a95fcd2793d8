import { randomUUID } from 'node:crypto';
import type { Agent } from './agent.ts';

/** `conversation` is the id that the command gives to a new conversation, for the session to remember. */
export type InteractiveLaunch = { command: string[]; conversation?: string };

const FLAGS = new Map<string, { resume: string; begin?: string }>([
  ['claude', { resume: '--resume', begin: '--session-id' }],
  ['codex', { resume: 'resume' }],
  ['gemini', { resume: '--resume', begin: '--session-id' }],
  ['opencode', { resume: '--session' }],
]);

/** What a person runs to go on with a session's conversation. */
export function interactiveLaunch(agent: Agent, conversation: string | undefined): InteractiveLaunch {
  const command = [...agent.interactive];
  const flags = agent.builtIn ? FLAGS.get(agent.id) : undefined;
  if (flags && conversation !== undefined) return { command: [...command, flags.resume, conversation] };
  if (!flags?.begin) return { command };
  const id = randomUUID();
  return { command: [...command, flags.begin, id], conversation: id };
}
