import { isLive } from '../../../model/entry.ts';
import type { Session } from '../../../model/session.ts';
import { AGENT_TERMINAL, SHELL_TERMINAL, type Size } from '../../../model/terminal/terminal.ts';
import { findTerminal } from '../../../store/terminals.ts';
import { inTerminal, loadAgent } from '../../agents/agent.ts';
import type { Context } from '../../core/context.ts';
import { agentSessionIn, findEntry } from '../../core/lookup.ts';
import { readyToUse } from '../../lifecycle/ready.ts';
import { worktreeEnvironment } from '../../setup/environment.ts';
import { createSession } from '../create.ts';
import { agentOf } from '../pipeline.ts';
import { findOwner } from '../terminals/find.ts';
import { openTerminal } from '../terminals/open.ts';
import { SHELL_VARIABLE } from './close.ts';
import { launchAgent } from './launch.ts';

/**
 * Makes a terminal of a task ready to attach to: its agent's, or else a shell. Returns what names it to `terminals.*`.
 */
export async function openTask(context: Context, reference: string, wanted: string | undefined, size?: Size) {
  const { owner, session: found } = findOwner(context, reference);
  const entry = context.registry.get('worktrees', owner);
  const session = found?.command && entry ? agentSessionIn(context.registry, entry) : found;
  const name = wanted ?? (session && canBeAttached(context, session) ? AGENT_TERMINAL : SHELL_TERMINAL);
  if (name !== AGENT_TERMINAL) {
    await openShell(context, { owner, name, size }, found);
    return { id: found?.id ?? owner, terminal: name };
  }
  const own = session ?? (await startDefaultAgent(context, owner));
  await launchAgent(context, own, { size });
  return { id: own.id, terminal: name };
}

function canBeAttached(context: Context, session: Session): boolean {
  return (
    session.terminal !== undefined ||
    (!session.command && inTerminal(agentOf(context, session)) !== undefined)
  );
}

function startDefaultAgent(context: Context, id: string): Promise<Session> {
  const visiting = findEntry(context.registry, id, 'live');
  const agent = loadAgent(context, {});
  return createSession(context, { agent: inTerminal(agent) ?? agent, folder: visiting.sourceRoot, visiting });
}

async function openShell(
  context: Context,
  terminal: { owner: string; name: string; size?: Size },
  session?: Session,
) {
  const { env } = context.host;
  const program = env.SHELL || '/bin/sh';
  const before = findTerminal(context.layout, terminal);
  // The last screen of some other program, such as a server, is not ours to replace.
  if (before?.isOpen || (before && terminal.name !== SHELL_TERMINAL && before.command.join() !== program))
    return;
  const known = session && !session.worktree ? undefined : findEntry(context.registry, terminal.owner, 'any');
  const worktree = known && (isLive(known) ? known : await readyToUse(context, known));
  const own = {
    ...(worktree ? worktreeEnvironment(context, worktree) : env),
    [SHELL_VARIABLE]: `${terminal.owner}/${terminal.name}`,
  };
  const command = { program, args: [], cwd: worktree?.path ?? session?.workspace, env: own };
  await openTerminal(context, { ...terminal, command, worktree });
}
