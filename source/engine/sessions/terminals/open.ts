import type { TrackerSpec } from '../../../model/agent-report.ts';
import type { Entry } from '../../../model/entry.ts';
import { CoppiceError, type ErrorReport } from '../../../model/errors.ts';
import { TERM_PROGRAM } from '../../../model/terminal/nesting.ts';
import type { Launch } from '../../../model/terminal/protocol.ts';
import type { Size, TerminalRef } from '../../../model/terminal/terminal.ts';
import { findTerminal, type Terminal, terminalFile } from '../../../store/terminals.ts';
import { lstat } from '../../../system/files.ts';
import { withLock } from '../../../system/locks.ts';
import { type Command, type Environment, findProgram } from '../../../system/process.ts';
import { startHolder } from '../../../system/start-holder.ts';
import type { Context } from '../../core/context.ts';
import { releaseLease, takeLease } from '../../core/take-lease.ts';
import { closeTerminal } from './close.ts';

export type Opening = TerminalRef & {
  command: Command;
  size?: Size;
  /** It is locked while the terminal is open. */
  worktree?: Entry;
  /** For the tracker in the holder. */
  agent?: TrackerSpec;
};

const DEFAULT_SIZE: Size = { cols: 120, rows: 36 };

/** These name the terminal that we were started in. A program would take it for its own. */
const OUTER_TERMINAL =
  /^(TMUX(_PANE)?|STY|WINDOW(ID)?|TERMCAP|COLUMNS|LINES|TERM_PROGRAM(_VERSION)?|TERM_SESSION_ID|VTE_VERSION|LC_TERMINAL(_VERSION)?|GPG_TTY|(ZELLIJ|KITTY|ITERM|WEZTERM)(_.*)?)$/;

/** Runs a program in a terminal that outlives this process. If one of that name is open, it returns that. */
export function openTerminal(context: Context, opening: Opening): Promise<Terminal & { isNew: boolean }> {
  const { layout, signal } = context;
  const open = async () => {
    const before = findTerminal(layout, opening);
    if (before?.isOpen) return { ...before, isNew: false };
    await closeTerminal(context, opening);
    await launch(context, opening);
    const terminal = findTerminal(layout, opening);
    if (!terminal) throw new CoppiceError('system', `The terminal "${opening.name}" left no record.`);
    return { ...terminal, isNew: true };
  };
  return withLock(terminalFile(layout, opening, 'opening'), open, { signal });
}

async function launch(context: Context, { owner, name, command, size, worktree, agent }: Opening) {
  const { program, args, env, cwd = '/' } = command;
  // node-pty would only print these on the new screen.
  if (!lstat(`${cwd}/.`)) throw new CoppiceError('not-found', `The folder ${cwd} is missing.`);
  if (!findProgram(program, env, cwd)) {
    const hint = 'Install it, or check PATH.';
    throw new CoppiceError(
      'not-found',
      `The program "${program}" was not found, or is not executable.`,
      hint,
    );
  }
  const holder = await startHolder(context.host.self);
  let lease: string | undefined;
  try {
    lease = worktree && (await takeLease(context, worktree, holder.pid));
    const order: Launch = {
      ...{ owner, name, agent, stateFolder: context.layout.root, size: size ?? DEFAULT_SIZE },
      lease: lease && worktree ? { name: lease, worktree } : undefined,
      command: { program, args, cwd, env: environmentOf(env) },
    };
    const answer = await holder.tell(JSON.stringify(order));
    if (answer === '') throw new CoppiceError('system', `The terminal "${name}" ended as it started.`);
    const { error }: { error?: ErrorReport } = JSON.parse(answer);
    if (error) throw new CoppiceError(error.code, error.message, error.hint);
  } catch (error) {
    await holder.tell('');
    if (lease) await releaseLease(context, lease);
    throw error;
  }
}

function environmentOf(env: Environment) {
  const kept = Object.entries(env).filter(([key, value]) => value !== undefined && !OUTER_TERMINAL.test(key));
  return { ...Object.fromEntries(kept), TERM: 'xterm-256color', TERM_PROGRAM };
}
