import type { Git } from '../../git/git.ts';
import { MODE, type TreeItem } from '../../git/index-file.ts';
import { diffTrees, type TreeChange } from '../../git/objects.ts';
import { lstat } from '../../system/files.ts';
import { childOf, onDisk, parentOf, prefixesOf, type RawPath, withinAny } from '../../system/raw-path.ts';
import { readFolder } from '../../system/trees.ts';
import type { CheckoutState, ExactFile } from './state.ts';

/** With `exact`, the file is written from that and not checked out. */
export type FileChange = TreeChange & { exact?: ExactFile };

/** The files that differ between two states, if only in bytes or permissions that git does not record. */
export async function changesBetween(
  git: Git,
  from: CheckoutState,
  to: CheckoutState,
  ofTrees?: readonly TreeChange[],
): Promise<FileChange[]> {
  const [old, wanted] = [exactByPath(from), exactByPath(to)];
  const changes = new Map(
    (ofTrees ?? (await diffTrees(git, from.files, to.files))).map((item) => [item.path, item]),
  );
  for (const { path, mode, id } of [...from.exact, ...to.exact]) {
    const [was, is] = [old.get(path), wanted.get(path)];
    const isSame = was?.raw === is?.raw && was?.permissions === is?.permissions;
    if (!changes.has(path) && !isSame)
      changes.set(path, { path, mode, id, change: 'M', before: { mode, id } });
  }
  return [...changes.values()].map((change) => {
    const exact = wanted.get(change.path);
    return exact && isSameItem(exact, change) ? { ...change, exact } : change;
  });
}

const exactByPath = ({ exact }: CheckoutState) => new Map(exact.map((file) => [file.path, file]));

export const isSameItem = (one: Omit<TreeItem, 'path'>, other: Omit<TreeItem, 'path'>) =>
  one.id === other.id && one.mode === other.mode;

export const isLeftOutOf = (...states: CheckoutState[]) =>
  withinAny(states.flatMap(({ leftOut }) => leftOut.map(({ path }) => path)));

export const isOnlySubmodule = ({ mode, before }: TreeChange) =>
  [mode, before.mode].every((side) => side === MODE.submodule || !Number(side));

/** The changes that cannot be made without harm to something that `from` does not hold. */
export function findBlocked(root: string, from: CheckoutState, changes: readonly TreeChange[]): TreeChange[] {
  const isLeftOut = isLeftOutOf(from);
  const going = new Set(
    changes.flatMap(({ change, path }) => (change === 'D' && !isLeftOut(path) ? path : [])),
  );
  const empties = (folder: RawPath): boolean =>
    readFolder(root, folder).every((item) => {
      const path = childOf(folder, item.name);
      return item.isDirectory() ? empties(path) : going.has(path);
    });
  // Where case is ignored, a file that is going answers to its new name too.
  const goingInodes = new Set([...going].map((path) => lstat(onDisk(root, path))?.ino));
  const isFree = ({ path, mode }: TreeChange): boolean => {
    for (const prefix of [...prefixesOf(parentOf(path)), path]) {
      const stats = lstat(onDisk(root, prefix));
      if (!stats) return true;
      if (!stats.isDirectory()) return going.has(prefix) || (stats.nlink === 1 && goingInodes.has(stats.ino));
    }
    return mode === MODE.submodule || empties(path);
  };
  return changes.filter((change) => {
    // A submodule's own checkout is never touched.
    if (isOnlySubmodule(change) && isLeftOut(change.path)) return false;
    const isNew = change.change === 'A' || (change.before.mode === MODE.submodule && change.change === 'T');
    return isLeftOut(change.path) || (isNew && !isFree(change));
  });
}
