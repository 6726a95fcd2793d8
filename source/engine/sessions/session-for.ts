import type { Entry } from '../../model/entry.ts';
import type { Session } from '../../model/session.ts';
import { loadAgent } from '../agents/agent.ts';
import type { Context } from '../core/context.ts';
import { agentSessionIn } from '../core/lookup.ts';
import { createSession } from './create.ts';

/** The session of a worktree's agent. If it has none, the default agent gets a headless one, and the owner stays. */
export async function sessionFor(context: Context, entry: Entry, label: string): Promise<Session> {
  return (
    agentSessionIn(context.registry, entry) ??
    createSession(context, {
      agent: loadAgent(context, {}),
      folder: entry.sourceRoot,
      label,
      visiting: entry,
    })
  );
}
