import { spawnSync } from 'node:child_process';
import { isWithin } from './files.ts';
import { type Command, type Environment, findProgram } from './process.ts';

/** `from` is what appears at `path`, if not the same path outside. `private` is an empty folder to write in. */
export type Mount = { access: 'read' | 'write' | 'private' | 'hidden'; path: string; from?: string };

/** All that no mount covers is read-only. The deeper mount wins, and of two at one path the later. */
export type Confinement = {
  mounts: readonly Mount[];
  network: boolean;
  /** Its terminal is its own, so it may keep that as its controlling one, and hear of a new size. */
  ownsTerminal?: boolean;
};

const PROBE_MS = 20_000;

export function inBubblewrap(
  { program, args, cwd = '/', env }: Command,
  { mounts, network, ownsTerminal }: Confinement,
): Command {
  const words = [
    ...['--unshare-all', ...(network ? ['--share-net'] : [])],
    ...(ownsTerminal ? [] : ['--new-session']),
    ...['--die-with-parent', '--cap-drop', 'ALL'],
    ...['--ro-bind', '/', '/'],
    ...outermostFirst(mounts).flatMap(mountWords),
    ...['--dev', '/dev', '--proc', '/proc'],
    ...mounts.flatMap(({ access, path }) => (access === 'hidden' ? ['--remount-ro', path] : [])),
    ...['--chdir', cwd, '--', program, ...args],
  ];
  return { program: findProgram('bwrap', env) ?? 'bwrap', args: words, cwd: '/', env };
}

/** Why no sandbox can start on this machine, if none can. */
export function bubblewrapObstacle(env: Environment, network: boolean): string | undefined {
  if (process.platform !== 'linux') return 'bubblewrap runs only on Linux';
  if (!findProgram('bwrap', env)) return 'bwrap was not found on PATH (install the package bubblewrap)';
  const { program, args } = inBubblewrap(
    { program: '/bin/sh', args: ['-c', ':'], env },
    { mounts: [], network },
  );
  const { status, stderr, error } = spawnSync(program, args, { env, encoding: 'utf8', timeout: PROBE_MS });
  return status === 0 ? undefined : error?.message || stderr.trim() || 'bwrap failed';
}

export function isOutOfSight(mounts: readonly Mount[], path: string): boolean {
  const access = outermostFirst(mounts).findLast((mount) => isWithin(mount.path, path))?.access;
  return access === 'private' || access === 'hidden';
}

const outermostFirst = (mounts: readonly Mount[]) => mounts.toSorted((a, b) => a.path.length - b.path.length);

function mountWords({ access, path, from = path }: Mount): string[] {
  if (access === 'private' || access === 'hidden') return ['--tmpfs', path];
  return [access === 'write' ? '--bind' : '--ro-bind', from, path];
}
