import { editTree } from '../../git/edit-tree.ts';
import type { TreeItem } from '../../git/index-file.ts';
import type { RawPath } from '../../system/raw-path.ts';
import type { FilesTree } from './cache.ts';
import { isSameItem } from './differences.ts';
import type { Site } from './site.ts';

type Wanted = Omit<FilesTree, 'tree'>;

/** Uncommitted work piles up from turn to turn, so this builds on the `last` tree while all its edits still stand. */
export async function writeFilesTree(
  { git }: Site,
  scratch: string,
  wanted: Wanted,
  last: FilesTree | undefined,
): Promise<FilesTree> {
  const base = last && isGrownFrom(wanted, last) ? last : { tree: wanted.indexTree, set: [], removed: [] };
  const [set, removed] = [new Map(base.set.map((item) => [item.path, item])), new Set<RawPath>(base.removed)];
  const isNew = (item: TreeItem) => {
    const known = set.get(item.path);
    return !known || !isSameItem(known, item);
  };
  const tree = await editTree(git, scratch, base.tree, {
    remove: wanted.removed.filter((path) => !removed.has(path)).map((path) => ({ path })),
    set: wanted.set.filter(isNew),
  });
  return { ...wanted, tree };
}

function isGrownFrom(wanted: Wanted, last: Wanted): boolean {
  const [set, removed] = [new Set(wanted.set.map(({ path }) => path)), new Set(wanted.removed)];
  return (
    wanted.indexTree === last.indexTree &&
    last.set.every(({ path }) => set.has(path)) &&
    last.removed.every((path) => removed.has(path))
  );
}
