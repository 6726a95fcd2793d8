import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { exists, listFolder } from '../../system/files.ts';
import type { Context } from '../core/context.ts';
import type { Agent } from './agent.ts';

/** `conversation` is the id that the command gives to a new conversation, for the session to remember. */
export type InteractiveLaunch = { command: string[]; conversation?: string };

type User = Pick<Context['host'], 'env' | 'home'>;
/** `has` is given if the agent lets us name a conversation, by `--session-id`. */
type Resumer = { flag: string; has?(id: string, user: User): boolean };

const RESUMERS = new Map<string, Resumer>([
  ['claude', { flag: '--resume', has: claudeHas }],
  ['codex', { flag: 'resume' }],
  ['gemini', { flag: '--resume', has: geminiHas }],
  ['opencode', { flag: '--session' }],
]);

/** What a person runs to go on with a session's conversation. */
export function interactiveLaunch(
  agent: Agent,
  conversation: string | undefined,
  user: User,
): InteractiveLaunch {
  const command = [...agent.interactive];
  const resumer = agent.builtIn ? RESUMERS.get(agent.id) : undefined;
  // An agent refuses to resume one that it has lost, or in which nothing was said.
  if (resumer && conversation !== undefined && (resumer.has?.(conversation, user) ?? true))
    return { command: [...command, resumer.flag, conversation] };
  if (!resumer?.has) return { command };
  // The id stays the same, so that nothing is lost if we looked in the wrong place.
  const id = conversation ?? randomUUID();
  return { command: [...command, '--session-id', id], conversation: id };
}

function claudeHas(id: string, { env, home }: User): boolean {
  const projects = join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'projects');
  return listFolder(projects).some((project) => exists(join(projects, project, `${id}.jsonl`)));
}

function geminiHas(id: string, { env, home }: User): boolean {
  const projects = join(env.GEMINI_CLI_HOME || home, '.gemini/tmp');
  return listFolder(projects).some((project) =>
    listFolder(join(projects, project, 'chats')).some((name) => name.includes(`-${id.slice(0, 8)}.json`)),
  );
}
