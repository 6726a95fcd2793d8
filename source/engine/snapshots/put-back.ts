import fs from 'node:fs';
import { isCopyOf } from '../../store/other-disk.ts';
import { exists, lstat } from '../../system/files.ts';
import { pace } from '../../system/pace.ts';
import { childOf, foldersOf, nameOf, onDisk, parentOf, type RawPath } from '../../system/raw-path.ts';
import { copyWhole, deleteTree, makeFolderWritable, moveTree, readFolder } from '../../system/trees.ts';
import type { Rescue } from '../checkout/rescue.ts';

const MAX_COMPARED_BYTES = 1024 * 1024;
/** Git rewrites these when it merely looks. */
const REFRESHED = new Set(['index', 'FETCH_HEAD']);
/** The restore itself points these at the worktree's new place. */
const LINKS = new Set(['.git', 'config']);

type Options = {
  /** Two roots: what is at a path under `saved` belongs at that path under `live`. */
  saved: string;
  live: string;
  method: 'move' | 'copy';
  /** When the restore had done its own writing under `live`. */
  since: number;
  /** Files that stay as they are, if they are there. */
  leave?: ReadonlySet<RawPath>;
  rescue: Rescue;
};

/**
 * Gives a function that puts a saved file or folder back among what is there now. Repeatable.
 * New files stay, and another version of a saved one is rescued.
 */
export function puttingBack({ saved, live, method, since, leave = new Set(), rescue }: Options) {
  const aroundLeft = foldersOf(leave);
  const isGitFolder = (path: RawPath) =>
    ['HEAD', 'objects'].every((name) => exists(onDisk(saved, childOf(path, name))));

  const holdsNothingNew = (path: RawPath): boolean => {
    const [now, then] = [onDisk(live, path), onDisk(saved, path)];
    const stats = lstat(now);
    if (!stats) return true;
    if (stats.isDirectory()) {
      const isNothingNew = ({ name }: fs.Dirent) => holdsNothingNew(childOf(path, name));
      return lstat(then)?.isDirectory() === true && readFolder(live, path).every(isNothingNew);
    }
    if (REFRESHED.has(nameOf(path)) && isGitFolder(parentOf(path))) return true;
    if (LINKS.has(nameOf(path)) && stats.ctimeMs < since && isRewrittenLink(path)) return true;
    return isCopyOf(now, then) || hasSameBytes(now, then);
  };
  const isRewrittenLink = (path: RawPath) => nameOf(path) === '.git' || isGitFolder(parentOf(path));

  const putBack = async (path: RawPath): Promise<void> => {
    await pace();
    const [from, to] = [onDisk(saved, path), onDisk(live, path)];
    const present = lstat(to);
    if (present && leave.has(path)) return;
    if (present) {
      const isSpare = holdsNothingNew(path);
      const areFolders = present.isDirectory() && fs.lstatSync(from).isDirectory();
      // Half of one repository and half of another is neither.
      const goesWhole = isSpare ? method === 'move' && !aroundLeft.has(path) : isGitFolder(path);
      if (areFolders && !goesWhole) return putBackInside(path);
      if (method === 'copy' && !areFolders && isCopyOf(to, from)) return;
      if (isSpare) deleteTree(to);
      else await rescue(live, path);
    }
    await (method === 'move' ? moveFolderOrFile : copyWhole)(from, to);
  };

  const putBackInside = async (folder: RawPath): Promise<void> => {
    const { mode } = fs.lstatSync(onDisk(saved, folder));
    makeFolderWritable(onDisk(live, folder));
    if (method === 'move') makeFolderWritable(onDisk(saved, folder));
    for (const { name } of readFolder(saved, folder)) await putBack(childOf(folder, name));
    fs.chmodSync(onDisk(live, folder), mode);
    if (method === 'move') deleteTree(onDisk(saved, folder));
  };
  return putBack;
}

/** A read-only folder cannot be moved. */
async function moveFolderOrFile(from: fs.PathLike, to: fs.PathLike): Promise<void> {
  const stats = fs.lstatSync(from);
  makeFolderWritable(from);
  await moveTree(from, to);
  if (stats.isDirectory()) fs.chmodSync(to, stats.mode);
}

function hasSameBytes(one: fs.PathLike, other: fs.PathLike): boolean {
  const [a, b] = [lstat(one), lstat(other)];
  if (!a?.isFile() || !b?.isFile() || a.size !== b.size || a.size > MAX_COMPARED_BYTES) return false;
  return fs.readFileSync(one).equals(fs.readFileSync(other));
}
