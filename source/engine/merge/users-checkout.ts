import fs from 'node:fs';
import { join } from 'node:path';
import type { Git } from '../../git/git.ts';
import { checkOutFiles, editIndex, MODE, readIndex, withScratchIndex } from '../../git/index-file.ts';
import { diffTrees, type TreeChange } from '../../git/objects.ts';
import { currentBranch } from '../../git/refs.ts';
import { changedPaths, readStatus } from '../../git/status.ts';
import { withScratch } from '../../store/scratch.ts';
import { lstat } from '../../system/files.ts';
import { childOf, onDisk, parentOf, prefixesOf, type RawPath } from '../../system/raw-path.ts';
import { readFolder } from '../../system/trees.ts';
import type { Context } from '../context.ts';
import { clearIfStale } from '../worktrees/own-branch.ts';
import type { Move } from './move-target.ts';

const TRACKED = { intoSubmodules: false, trackedOnly: true };

/** The staged, unstaged, untracked and ignored files that a move would overwrite. */
export async function filesInHarmsWay(git: Git, root: string, { from, to }: Move): Promise<RawPath[]> {
  const [changes, status] = await Promise.all([diffTrees(git, from, to), readStatus(git, TRACKED)]);
  const dirty = new Set(changedPaths(status));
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
export async function revertHalfMove(
  context: Context,
  git: Git,
  checkout: { path: string; gitDir: string },
  move: Move,
) {
  if ((await currentBranch(git)) !== move.branch) return;
  const root = checkout.path;
  const changes = await diffTrees(git, move.from, move.to);
  const unlikeNew = await withScratch(context.layout, async (scratch) => {
    const onlyNew = withScratchIndex(git, scratch);
    await editIndex(onlyNew, { set: changes.filter(({ change }) => change !== 'D') });
    return new Set((await readStatus(onlyNew, TRACKED)).unstaged);
  });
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
  // Git fills the index's lock only at the end, while a commit that waits on an editor has filled its own.
  const lock = join(checkout.gitDir, 'index.lock');
  if (written.length > 0 && lstat(lock)?.size === 0) await clearIfStale([lock]);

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
