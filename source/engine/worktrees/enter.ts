import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { expectRunnable, loadAgent } from '../agents/agent.ts';
import type { Context } from '../context.ts';
import { worktreeVariables } from './scripts.ts';
import { holdWorktree } from './take-hold.ts';

/** Locks a worktree for a person's shell, editor or agent, until the visit is ended or its caller is `gone`. */
export async function enterWorktree(
  context: Context,
  entry: Entry,
  options: { withAgent: boolean; gone?: AbortSignal },
) {
  const agentCommand = options.withAgent ? interactiveCommand(context, entry) : undefined;
  const visitId = context.live.beginVisit(await holdWorktree(context, entry), options.gone);
  return { visitId, path: entry.path, env: worktreeVariables(entry), agentCommand };
}

/** The agent of the worktree's session, else the default one. */
function interactiveCommand(context: Context, entry: Entry): string[] {
  const session = context.registry
    .read()
    .sessions.findLast(({ worktree, command }) => worktree?.id === entry.id && !command);
  const agent = loadAgent(context, { id: session?.agentId });
  if (agent.sandbox)
    throw new CoppiceError('refused', `The agent "${agent.id}" is sandboxed, and runs only in turns.`);
  expectRunnable(context, agent, entry.path);
  return [...agent.interactive];
}
