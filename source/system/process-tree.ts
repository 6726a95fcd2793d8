import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { listFolder } from './files.ts';
import { capture, signalProcess } from './process.ts';

/** Inherited by all that a supervised program starts, so that even a daemon can be traced to it. */
export const TREE_VARIABLE = 'COPPICE_PROCESS_TREE';

const GRACE_MS = 3000;

type Listed = { pid: number; parent: number; group: number; zombie: boolean };

export function isAlive(pid: number): boolean {
  return pid > 0 && signalProcess(pid, 0) && !describe(pid)?.zombie;
}

/** Asks `leader` and all that it started to end, then makes them. */
export async function endTree(leader: number, mark: string): Promise<void> {
  let members = await findMembers(leader, mark);
  for (const pid of members) signalProcess(pid, 'SIGTERM');
  const deadline = performance.now() + GRACE_MS;
  while (members.length > 0 && performance.now() < deadline) {
    await sleep(20);
    members = members.filter(isAlive);
  }
  for (const pid of [...members, ...(await findMembers(leader, mark))]) signalProcess(pid, 'SIGKILL');
}

async function findMembers(leader: number, mark: string): Promise<number[]> {
  const processes = (await listProcesses()).filter(({ zombie }) => !zombie);
  const members = new Set(
    processes
      .filter(({ pid, group }) => group === leader || readProc(pid, 'environ')?.includes(mark))
      .map(({ pid }) => pid),
  );
  // A Set's iterator also visits what is added on the way.
  for (const member of members) {
    for (const { pid, parent } of processes) if (parent === member) members.add(pid);
  }
  return [...members];
}

async function listProcesses(): Promise<Listed[]> {
  if (process.platform === 'linux') {
    return listFolder('/proc').flatMap((name) => (/^\d+$/.test(name) && describe(Number(name))) || []);
  }
  const { stdout } = await capture({ program: '/bin/ps', args: ['-Ao', 'pid=,stat=,ppid=,pgid='], env: {} });
  const rows = stdout.toString().trim().split('\n');
  return rows.map((row) => row.trim().split(/\s+/)).map(([pid, ...rest]) => toListed(Number(pid), rest));
}

function describe(pid: number): Listed | undefined {
  const stat = readProc(pid, 'stat');
  return stat ? toListed(pid, stat.slice(stat.lastIndexOf(')') + 2).split(' ')) : undefined;
}

function toListed(pid: number, [state, parent, group]: string[]): Listed {
  return { pid, parent: Number(parent), group: Number(group), zombie: state?.startsWith('Z') ?? false };
}

function readProc(pid: number, file: string): string | undefined {
  try {
    return fs.readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return undefined;
  }
}
