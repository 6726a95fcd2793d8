import fs from 'node:fs';
import type { Git } from '../../git/git.ts';
import {
  checkOutFiles,
  editIndex,
  MODE,
  readIndex,
  type TreeItem,
  withScratchIndex,
} from '../../git/index-file.ts';
import { diffTrees, type TreeChange } from '../../git/objects.ts';
import { currentBranch } from '../../git/refs.ts';
import { changedPaths, readStatus } from '../../git/status.ts';
import { withScratch } from '../../store/scratch.ts';
import { lstat } from '../../system/files.ts';
import { childOf, onDisk, parentOf, prefixesOf, type RawPath } from '../../system/raw-path.ts';
import { readFolder } from '../../system/trees.ts';
import type { Context } from '../context.ts';
import type { Move } from './move-target.ts';

const TRACKED = { intoSubmodules: false, trackedOnly: true };

/** The staged, unstaged, untracked and ignored files that a move would overwrite. */
export async function filesInHarmsWay(
  context: Context,
  git: Git,
  root: string,
  { from, to }: Move,
): Promise<RawPath[]> {
  const [changes, status, index] = await Promise.all([
    diffTrees(git, from, to),
    readStatus(git, TRACKED),
    readIndex(git),
  ]);
  const moving = new Set(changes.map(({ path }) => path));
  const unwatched = index.filter(
    ({ path, assumeUnchanged, skipWorktree }) =>
      moving.has(path) && (skipWorktree ? lstat(onDisk(root, path)) : assumeUnchanged),
  );
  const dirty = new Set([...changedPaths(status), ...(await differingFrom(context, git, unwatched))]);
  const deleted = new Set(changes.filter(({ change }) => change === 'D').map(({ path }) => path));
  const leftUnder = (path: RawPath): RawPath[] => {
    const stats = lstat(onDisk(root, path));
    if (!stats?.isDirectory()) return stats && !deleted.has(path) ? [path] : [];
    return readFolder(root, path).flatMap(({ name }) => leftUnder(childOf(path, name)));
  };
  const inTheWayOf = ({ path, mode }: TreeChange) => {
    const notFolder = prefixesOf(parentOf(path)).find(
      (folder) => lstat(onDisk(root, folder))?.isDirectory() === false,
    );
    if (notFolder) return leftUnder(notFolder);
    return mode === MODE.submodule && lstat(onDisk(root, path))?.isDirectory() ? [] : leftUnder(path);
  };
  const harmed = changes.flatMap((change) => {
    if (dirty.has(change.path) && change.mode !== MODE.submodule) return [change.path];
    return change.change === 'A' ? inTheWayOf(change) : [];
  });
  return [...new Set([...status.conflicted, ...harmed])];
}

/**
 * Undoes a move that stopped before its branch moved. Every path that it changes was clean beforehand,
 * so one that is now the new version, empty or gone is the move's doing. Any other is the user's, and stays.
 */
export async function revertHalfMove(context: Context, git: Git, root: string, move: Move) {
  if ((await currentBranch(git)) !== move.branch) return;
  const changes = await diffTrees(git, move.from, move.to);
  const unlikeNew = new Set(
    await differingFrom(
      context,
      git,
      changes.filter(({ change }) => change !== 'D'),
    ),
  );
  const index = new Map((await readIndex(git)).map((entry) => [entry.path, entry]));
  const isStaged = ({ path, id, mode, change }: TreeChange) =>
    change === 'D' ? !index.has(path) : index.get(path)?.id === id && index.get(path)?.mode === mode;
  const isWritten = ({ path, change, mode, before }: TreeChange) => {
    if (mode === MODE.submodule || before.mode === MODE.submodule || index.get(path)?.skipWorktree)
      return false;
    const stats = lstat(onDisk(root, path));
    if (!stats || stats.isDirectory()) return change !== 'A';
    return stats.size === 0 || (change !== 'D' && !unlikeNew.has(path));
  };
  const [staged, written] = [changes.filter(isStaged), changes.filter(isWritten)];

  const isAdded = ({ change }: TreeChange) => change === 'A';
  const old = staged.filter((change) => !isAdded(change)).map(({ path, before }) => ({ path, ...before }));
  await editIndex(git, { remove: staged.filter(isAdded), set: old });
  for (const { path } of written.filter(isAdded)) {
    fs.unlinkSync(onDisk(root, path));
    for (const folder of prefixesOf(parentOf(path)).reverse()) {
      if (readFolder(root, folder).length === 0) fs.rmdirSync(onDisk(root, folder));
    }
  }
  const isFree = ({ path }: TreeChange) => !lstat(onDisk(root, path))?.isDirectory();
  await checkOutFiles(
    git,
    written.filter((change) => !isAdded(change) && isFree(change)).map(({ path }) => path),
  );
}

/** Those of `items` that the files on disk differ from, whatever the real index says. */
async function differingFrom({ layout }: Context, git: Git, items: readonly TreeItem[]): Promise<RawPath[]> {
  if (items.length === 0) return [];
  return withScratch(layout, async (scratch) => {
    const onlyThese = withScratchIndex(git, scratch);
    await editIndex(onlyThese, { set: items });
    return (await readStatus(onlyThese, TRACKED)).unstaged;
  });
}
