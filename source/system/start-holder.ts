import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { realPath } from './files.ts';
import { outsideAnyTree, SYSTEM_TOOLS } from './process.ts';

/** There is one holder for each terminal, so memory counts for more than speed. */
const LEAN = ['--optimize-for-size', '--max-semi-space-size=1', '--v8-pool-size=1'];

/** Starts a holder that outlives us. It does nothing until it is told what to run, and ends if it never is. */
export async function startHolder([node = '', command = '']: readonly string[]) {
  const child = spawn(node, [...LEAN, join(dirname(realPath(command)), 'holder.js')], {
    cwd: '/',
    env: outsideAnyTree(SYSTEM_TOOLS),
    detached: true,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  await once(child, 'spawn');
  child.unref();
  child.stdin.on('error', () => {});
  const answer = text(child.stdout).catch(() => '');
  return {
    pid: child.pid ?? 0,
    /** Returns all that it printed before it closed its output. */
    tell(launch: string): Promise<string> {
      child.stdin.end(launch);
      return answer;
    },
  };
}
