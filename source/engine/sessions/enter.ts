import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { isLiveSession } from '../../model/session.ts';
import { isAlive } from '../../system/process-tree.ts';
import { expectRunnable, loadAgent } from '../agents/agent.ts';
import { interactiveLaunch, ownCommand } from '../agents/interactive.ts';
import type { Context } from '../core/context.ts';
import { agentSessionIn } from '../core/lookup.ts';
import { releaseLease, takeLease } from '../core/take-lease.ts';
import { checkoutsAround, worktreeVariables } from '../setup/environment.ts';

/**
 * Locks a worktree for a person's shell, editor or agent, until the visit is ended or its caller is `gone`.
 * A caller with a `pid` on this machine holds the lock itself, so that it outlasts a gateway's restart.
 */
export async function enterWorktree(
  context: Context,
  entry: Entry,
  { withAgent, pid = process.pid, gone }: { withAgent: boolean; pid?: number; gone?: AbortSignal },
) {
  const agentCommand = withAgent ? await interactiveCommand(context, entry) : undefined;
  const holder = isAlive(pid) ? pid : process.pid;
  const visitId = await takeLease(context, entry, holder);
  if (holder === process.pid) context.live.beginVisit(visitId, () => releaseLease(context, visitId), gone);
  const checkouts = checkoutsAround(context, entry);
  return { visitId, path: entry.path, env: worktreeVariables(entry), checkouts, agentCommand };
}

export async function leaveWorktree(context: Context, visitId: string): Promise<boolean> {
  return (await context.live.endVisit(visitId)) || releaseLease(context, visitId);
}

/** The agent of the worktree's session, in that session's conversation, else the default one. */
async function interactiveCommand(context: Context, entry: Entry): Promise<string[]> {
  const session = agentSessionIn(context.registry, entry);
  if (session && isLiveSession(session))
    throw new CoppiceError(
      'taken',
      `The agent of "${entry.name}" is open already.`,
      `"coppice attach ${entry.name}" takes you there.`,
    );
  const agent = loadAgent(context, { id: session?.agentId });
  if (agent.sandbox)
    throw new CoppiceError('refused', `The agent "${agent.id}" is sandboxed, and runs only in turns.`);
  expectRunnable(context, agent, entry.path);
  if (!session) return ownCommand(agent);
  const { command, conversation } = interactiveLaunch(agent, session.conversation, context.host);
  if (conversation)
    await context.registry.update((change) => change.patch('sessions', session.id, { conversation }));
  return command;
}
