import { fromRaw, splitAtNul } from '../system/raw-path.ts';
import type { Git } from './git.ts';
import type { TreeItem } from './index-file.ts';
import type { TreeChange } from './objects.ts';

/** The edits that take these changes back. */
export function reverting(changes: readonly TreeChange[]): { set: TreeItem[]; remove: TreeItem[] } {
  return {
    remove: changes.filter(({ change }) => change === 'A'),
    set: changes.filter(({ change }) => change !== 'A').map(({ path, before }) => ({ path, ...before })),
  };
}

/** The paths that differ, both names of a renamed file among them, and the lines added and deleted. */
export async function countWork(git: Git, from: string, to: string) {
  const work = { files: [] as string[], added: 0, deleted: 0 };
  if (from === to) return work;
  const fields = splitAtNul(await git.bytes(['diff-tree', '-r', '-z', '-M', '--numstat', from, to]));
  for (let at = 0; at < fields.length; at++) {
    const [, added, deleted, path] = /^(\S+)\t(\S+)\t(.*)$/s.exec(fields[at] ?? '') ?? [];
    work.added += Number(added) || 0;
    work.deleted += Number(deleted) || 0;
    work.files.push(...(path ? [path] : [fields[++at] ?? '', fields[++at] ?? '']).map(fromRaw));
  }
  return work;
}
