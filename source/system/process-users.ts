import { isWithin, realPath } from './files.ts';
import { isOwnHelper } from './process.ts';
import { findOpenFiles, listProcesses } from './process-list.ts';

export type Program = { pid: number; name: string };

/**
 * The programs that have their working folder or an open file in `folder`, as far as we may see them.
 * Left out are this process, its short helpers such as git, and the shells and others that started it.
 */
export async function programsWorkingIn(folder: string): Promise<Program[]> {
  const root = realPath(folder);
  const open = await findOpenFiles((path) => isWithin(root, path));
  const names = new Map(open.map(({ pid, program }) => [pid, program]));
  names.delete(process.pid);
  if (names.size === 0) return [];
  const processes = new Map((await listProcesses()).map((listed) => [listed.pid, listed]));
  for (let pid = process.ppid; pid > 0; pid = processes.get(pid)?.parent ?? 0) names.delete(pid);
  return [...names].flatMap(([pid, name]) => {
    const listed = processes.get(pid);
    return listed && !listed.zombie && !isOwnHelper(listed.group) ? { pid, name } : [];
  });
}
