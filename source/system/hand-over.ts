import { spawn } from 'node:child_process';
import type { Command } from './process.ts';

/** Runs a program on our own terminal, and returns its exit code, or null if a signal ended it. */
export function runOnTerminal({ program, args, cwd, env }: Command, hangUp: AbortSignal) {
  return new Promise<number | null>((finish, fail) => {
    hangUp.throwIfAborted();
    const child = spawn(program, args, { cwd, env, stdio: 'inherit' });
    // An interactive shell ignores SIGTERM.
    const stop = () => child.kill('SIGHUP');
    hangUp.addEventListener('abort', stop);
    child.on('error', fail).on('close', (code) => {
      hangUp.removeEventListener('abort', stop);
      finish(code);
    });
  });
}
