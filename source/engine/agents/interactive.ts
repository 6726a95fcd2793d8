import { randomUUID } from 'node:crypto';
import type { Agent } from './agent.ts';
import { ARCHIVES, type User } from './terminal/conversations.ts';

/** In an `interactive` command, it stands for the first prompt. */
export const PROMPT = '{prompt}';

/** `canName` if the agent lets us choose a conversation's id, by `--session-id`. */
const RESUMERS: Record<string, { flag: string; canName?: boolean }> = {
  claude: { flag: '--resume', canName: true },
  codex: { flag: 'resume' },
  gemini: { flag: '--resume', canName: true },
  opencode: { flag: '--session' },
};

export const ownCommand = ({ interactive, builtIn, id, command }: Agent) =>
  (interactive ?? (builtIn ? [id] : command)).filter((word) => word !== PROMPT);

/** What a person runs to go on with a session's conversation. */
export function interactiveLaunch(
  agent: Agent,
  known: string | undefined,
  user: User,
): { command: string[]; conversation?: string } {
  const { flags, conversation } = conversationFlags(agent, known, user);
  return { command: [...ownCommand(agent), ...flags], conversation };
}

/** `conversation` is the id that the flags give to a new conversation, for the session to remember. */
export function conversationFlags(
  { id, builtIn }: Agent,
  known: string | undefined,
  user: User,
): { flags: string[]; conversation?: string; isResumed?: boolean } {
  const resumer = builtIn ? RESUMERS[id] : undefined;
  if (!resumer) return { flags: [] };
  // An agent refuses to resume one that it has lost, or in which nothing was said.
  if (known !== undefined && (ARCHIVES[id]?.has?.(known, user) ?? true))
    return { flags: [resumer.flag, known], isResumed: true };
  if (!resumer.canName) return { flags: [], isResumed: false };
  // The id stays the same, so that nothing is lost if we looked in the wrong place.
  const conversation = known ?? randomUUID();
  return { flags: ['--session-id', conversation], conversation, isResumed: false };
}
