import { setTimeout as sleep } from 'node:timers/promises';
import { signalProcess, TREE_VARIABLE } from './process.ts';
import { describeProcess, findOpenFiles, listProcesses, valuesOfVariable } from './process-list.ts';

export { TREE_VARIABLE };

/**
 * A supervised program also inherits a deleted file, named after its mark, under this number. That traces those
 * that clear or overwrite their environment, as database servers do.
 */
export const TAG_DESCRIPTOR = 40;

const GRACE_MS = 3000;
const POLL_MS = 20;
/** A process may start another in the moment before it is killed. */
const KILL_ROUNDS = 10;

export function isAlive(pid: number): boolean {
  return pid > 0 && signalProcess(pid, 0) && !describeProcess(pid)?.zombie;
}

/**
 * Asks all that bear one of `marks`, and all that they started, to end, then makes them.
 * Only the parent of `leader` may name it: to anyone else the number may by now be a stranger's.
 */
export async function endTrees(marks: readonly string[], leader?: number): Promise<void> {
  let members = await findMembers(marks, leader);
  for (const pid of members) signalProcess(pid, 'SIGTERM');
  const deadline = performance.now() + GRACE_MS;
  while (members.length > 0 && performance.now() < deadline) {
    await sleep(POLL_MS);
    members = members.filter(isAlive);
  }
  for (let round = 0; round < KILL_ROUNDS; round++) {
    const left = await findMembers(marks, leader, members);
    if (left.length === 0) return;
    for (const pid of left) signalProcess(pid, 'SIGKILL');
    members = [];
    await sleep(POLL_MS);
  }
}

async function findMembers(marks: readonly string[], leader?: number, known: number[] = []) {
  const [listed, markOf, tags] = await Promise.all([
    listProcesses(),
    valuesOfVariable(TREE_VARIABLE),
    findOpenFiles((path) => marks.some((mark) => path.includes(`/${mark}.tag`)), TAG_DESCRIPTOR),
  ]);
  const hasLeft = (pid: number) => markOf.get(pid) === '';
  const processes = listed.filter(({ pid, zombie }) => !zombie && pid !== process.pid && !hasLeft(pid));
  const parentOf = new Map(listed.map(({ pid, parent }) => [pid, parent]));
  // What leaves the tree takes the tag along, and hands it to its own children.
  const isOutside = (pid = 0): boolean =>
    pid > 1 && pid !== process.pid && (hasLeft(pid) || isOutside(parentOf.get(pid)));
  const byTag = tags.map(({ pid }) => pid).filter((pid) => !markOf.has(pid) && !isOutside(pid));
  const traced = new Set([...known, ...byTag]);
  const members = new Set(
    processes
      .filter(
        ({ pid, group }) => group === leader || traced.has(pid) || marks.includes(markOf.get(pid) ?? ''),
      )
      .map(({ pid }) => pid),
  );
  // A Set's iterator also visits what is added on the way.
  for (const member of members) {
    for (const { pid, parent, group } of processes)
      if (parent === member || group === member) members.add(pid);
  }
  return [...members];
}
