import { setTimeout as sleep } from 'node:timers/promises';
import type { TerminalRef } from '../../../model/terminal/terminal.ts';
import type { Layout } from '../../../store/layout.ts';
import { endOrphans } from '../../../store/processes.ts';
import { findTerminal, listTerminals, type Terminal, terminalFile } from '../../../store/terminals.ts';
import { isLocked } from '../../../system/locks.ts';
import { signalProcess } from '../../../system/process.ts';
import type { Context } from '../../core/context.ts';
import { releaseLease } from '../../core/take-lease.ts';

/** A holder gives its program three seconds. */
const PATIENCE_MS = 10_000;
const POLL_MS = 15;

/** Ends the program and all that it started, and unlocks the worktree. Returns whether it was open. */
export async function closeTerminal(context: Context, wanted: TerminalRef): Promise<boolean> {
  const terminal = findTerminal(context.layout, wanted);
  if (!terminal) return false;
  await stopHolder(context, terminal);
  if (terminal.lease) await releaseLease(context, terminal.lease);
  return terminal.isOpen;
}

/** For a caller that holds the worktree's place, and so cannot wait to unlock it. */
export async function stopHolder(context: Context, terminal: Terminal): Promise<void> {
  // A signal, because holders of every release understand it.
  if (terminal.isOpen)
    for (const signal of ['SIGTERM', 'SIGCONT'] as const) signalProcess(terminal.pid, signal);
  if (!(await hasEnded(context.layout, terminal))) {
    signalProcess(terminal.pid, 'SIGKILL');
    await hasEnded(context.layout, terminal);
    await endOrphans(context);
  }
}

/** Closes one owner's terminals, or all. Returns the names of those that were open. */
export async function closeTerminals(context: Context, owner?: string): Promise<string[]> {
  const terminals = listTerminals(context.layout, owner);
  const wereOpen = await Promise.all(terminals.map((terminal) => closeTerminal(context, terminal)));
  return terminals.filter((_, index) => wereOpen[index]).map(({ name }) => name);
}

async function hasEnded(layout: Layout, terminal: TerminalRef & { pid: number }): Promise<boolean> {
  const deadline = performance.now() + PATIENCE_MS;
  const isHeld = () =>
    isLocked(terminalFile(layout, terminal, 'lock')) && findTerminal(layout, terminal)?.pid === terminal.pid;
  while (isHeld()) {
    if (performance.now() > deadline) return false;
    await sleep(POLL_MS);
  }
  return true;
}
