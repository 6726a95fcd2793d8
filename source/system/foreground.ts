import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { isatty } from 'node:tty';
import type { Command } from './process.ts';

const FROM_KEYBOARD = ['SIGINT', 'SIGQUIT'];
const SIGNALS = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs a program in our place: on our streams, and with our signals. Returns the exit code that a shell would give. */
export async function runInForeground({ program, args, cwd, env }: Command, stdout: 1 | 2): Promise<number> {
  const child = spawn(program, args, { cwd, env, stdio: [0, stdout, 2] });
  // A terminal sends these to the program too.
  const hasTerminal = [0, 1, 2].some(isatty);
  const passOn = (signal: NodeJS.Signals) =>
    (hasTerminal && FROM_KEYBOARD.includes(signal)) || child.kill(signal);
  for (const signal of SIGNALS) process.on(signal, passOn);
  try {
    return await new Promise((finish, fail) =>
      child
        .on('error', fail)
        .on('exit', (code, signal) => finish(code ?? 128 + (signal ? constants.signals[signal] : 0))),
    );
  } finally {
    for (const signal of SIGNALS) process.off(signal, passOn);
  }
}
