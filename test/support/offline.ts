import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { succeeds } from './needs.ts';
import { PROJECT } from './world.ts';

const UNSHARE = ['--net', '--map-root-user'];

export const canGoOffline = () =>
  succeeds(`command -v nsenter && PATH=$PATH:/usr/sbin:/sbin unshare ${UNSHARE.join(' ')} ip link set lo up`);

/**
 * Puts third parties' `programs` ({name: path}) on the world's PATH, so that they and their children reach no network
 * but a loopback of their own. `server` is a module whose default export makes the server there; its URL is returned.
 * Coppice and the test stay outside. A program keeps its process id and its terminal, and sees the same files.
 */
export async function goOffline(world, { server, programs }) {
  const keeper = spawn(
    'unshare',
    [...UNSHARE, process.execPath, join(PROJECT, 'fixtures/offline.js'), server],
    {
      env: world.env,
      stdio: ['pipe', 'pipe', 'inherit'],
    },
  );
  const ended = once(keeper, 'close');
  world.defer(() => keeper.stdin.end() && ended);
  const [port] = await Promise.race([once(keeper.stdout, 'data'), ended.then(() => [])]);
  if (!port) throw new Error('The network namespace could not be made.');
  const bin = join(world.root, 'offline-bin');
  const enter = `nsenter --target ${keeper.pid} --user --net --preserve-credentials`;
  for (const [name, path] of Object.entries(programs))
    world.write(join(bin, name), `#!/bin/sh\nexec ${enter} '${path.replaceAll("'", `'\\''`)}' "$@"\n`, 0o755);
  world.env.PATH = `${bin}:${world.env.PATH}`;
  return `http://127.0.0.1:${Number(port)}`;
}
