import { spawn } from 'node:child_process';
import fs from 'node:fs';
import type { Duplex } from 'node:stream';
import type { Command } from './process.ts';

/**
 * Starts a program that may outlive us, and that must not inherit `descriptors`, as it otherwise would a terminal's.
 * Its input and output are `peer`'s. Resolves when it has ended, or could not start.
 */
export async function startWithout(
  descriptors: readonly number[],
  { program, args, env }: Command,
  peer?: Duplex,
): Promise<void> {
  let nothing: number | undefined;
  try {
    nothing = fs.openSync('/dev/null', 'r+');
    const stdio = Array.from({ length: Math.max(2, ...descriptors) + 1 }, (_, index) =>
      peer && index < 2 ? 'pipe' : nothing,
    );
    const child = spawn(program, args, { cwd: '/', env, detached: true, stdio });
    child.unref();
    if (peer && child.stdin && child.stdout) {
      peer.on('close', () => child.stdin?.destroy()).pipe(child.stdin.on('error', () => {}));
      child.stdout.pipe(peer);
    }
    return new Promise((resolve) => child.on('error', () => resolve()).on('close', () => resolve()));
  } catch {
    return;
  } finally {
    if (nothing !== undefined) fs.closeSync(nothing);
  }
}
