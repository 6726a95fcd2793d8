import type { Entry } from '../../../model/entry.ts';
import { isLiveSession, type Session } from '../../../model/session.ts';
import { AGENT_TERMINAL } from '../../../model/terminal/terminal.ts';
import { agentTerminal } from '../../../store/agent-reports.ts';
import { listTerminals } from '../../../store/terminals.ts';
import { recoverSandboxes } from '../../agents/sandbox/git.ts';
import type { Context } from '../../core/context.ts';
import { expectUnlocked } from '../../core/leases.ts';
import { closeTerminal, stopHolder } from '../terminals/close.ts';
import { catchUp } from './catch-up.ts';
import { followReports } from './follow.ts';

/** Tells a command which of our shells it was typed in. */
export const SHELL_VARIABLE = 'COPPICE_TERMINAL';

/** Ends the session's live agent. Returns whether it had one. */
export async function closeAgent(context: Context, { id }: Session): Promise<boolean> {
  // It may be opening just now.
  await catchUp(context, { id });
  const session = context.registry.get('sessions', id);
  if (!session?.terminal || !isLiveSession(session)) return false;
  await closeTerminal(context, agentTerminal(session.terminal.owner));
  await catchUp(context, session);
  return true;
}

/** Closes the terminals of a worktree that is about to go, and says so. The caller holds its place. */
export async function closeForRemoval(context: Context, entry: Entry): Promise<void> {
  const open = listTerminals(context.layout, entry.id).filter(({ isOpen }) => isOpen);
  // Closing that would end this very command, halfway through.
  const own = open.find(({ owner, name }) => context.host.env[SHELL_VARIABLE] === `${owner}/${name}`);
  if (own) context.notify('info', `This shell is in "${entry.name}", and stays open until you exit it.`);
  const others = open.filter((terminal) => terminal !== own);
  if (others.length === 0) return;
  // The checks that came before may have taken seconds.
  expectUnlocked(context.layout, entry);
  await Promise.all(others.map((terminal) => stopHolder(context, terminal)));
  await recoverSandboxes(context);
  await followReports(context);
  const names = others.map(({ name }) =>
    name === AGENT_TERMINAL ? 'the idle agent' : `the terminal "${name}"`,
  );
  context.notify('info', `Closed ${new Intl.ListFormat('en').format(names)} in "${entry.name}".`);
}
