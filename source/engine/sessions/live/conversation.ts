import type { Session } from '../../../model/session.ts';
import { exists } from '../../../system/files.ts';
import type { Agent } from '../../agents/agent.ts';
import { isConversationId } from '../../agents/conversation.ts';
import { launcher } from '../../agents/launch.ts';
import { ARCHIVES } from '../../agents/terminal/conversations.ts';
import type { Context } from '../../core/context.ts';
import { catchUp } from './catch-up.ts';

/** Before a headless turn: winds up the session's last terminal, and takes over the conversation that was held there. */
export async function continueHeadless(
  context: Context,
  { id }: Session,
  agentOf: () => Agent,
): Promise<void> {
  const session = context.registry.get('sessions', id);
  if (!session?.terminal) return;
  await catchUp(context, session);
  const changes = await lastConversation(context, session, agentOf());
  await context.registry.update((change) =>
    change.patch('sessions', id, { ...changes, terminal: undefined }),
  );
}

/** A person may begin another conversation in a terminal, and two of the agents never tell us the id of any. */
export async function lastConversation(
  context: Context,
  session: Session,
  agent: Agent,
): Promise<Pick<Session, 'conversation' | 'conversationCostUsd'>> {
  const { terminal, conversation: known, conversationCostUsd, worktree } = session;
  if (!terminal) return { conversation: known, conversationCostUsd };
  const { cwd, openedAt: from, closedAt: to = context.host.now() } = terminal;
  // In the source checkout, the latest could be one of the user's own.
  const archive = agent.builtIn && (worktree || known === undefined) ? ARCHIVES[agent.id] : undefined;
  const find = async () =>
    archive?.latest({ ...context.host, cwd, from, to, query: queryOf(context, session, agent, cwd) });
  const found = await find().catch((error) => context.debug.failure('Finding a conversation', error));
  return { conversation: isConversationId(found) ? found : known, conversationCostUsd: undefined };
}

export function queryOf(context: Context, session: Session, agent: Agent, cwd: string) {
  const signal = context.signal ?? new AbortController().signal;
  // Outside its sandbox, a program must not load what it finds in the worktree. Nor may that be there any longer.
  const place = { entry: undefined, cwd: agent.sandbox || !exists(cwd) ? session.workspace : cwd };
  const { query } = launcher(context, { agent, session, signal, ...place }, undefined, (command) => command);
  return async (args: readonly string[]) => (await query(args)).stdout;
}
