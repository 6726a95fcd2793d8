import fs, { type PathLike } from 'node:fs';
import { dirname, join } from 'node:path';
import { hasCode } from '../model/errors.ts';
import { lstat, makePrivateFolder } from '../system/files.ts';
import { childOf, onDisk, type RawPath } from '../system/raw-path.ts';
import { copyWhole, deleteTree, makeFolderWritable, readFolder } from '../system/trees.ts';
import type { Layout } from './layout.ts';
import { discard } from './trash.ts';

// A checkout or its repository may be on another disk than the state folder. Moving then means copying,
// which takes time and room.

/** Whether a rename between these two folders is impossible. */
export function areOnTwoDisks(one: string, other: string): boolean {
  if (fs.statSync(one).dev !== fs.statSync(other).dev) return true;
  try {
    // Two mounts of one disk. Linux says so before it looks for the file.
    fs.renameSync(join(one, '.coppice-absent'), join(other, '.coppice-absent'));
    return false;
  } catch (error) {
    return hasCode(error, 'EXDEV');
  }
}

export function freeBytes(folder: string): number {
  const { bavail, bsize, blocks } = fs.statfsSync(folder);
  // Some network and virtual disks report no size at all.
  return blocks > 0 ? bavail * bsize : Number.POSITIVE_INFINITY;
}

/** A copy keeps its original's size, mode and modification time, the last to a millisecond. */
export function isCopyOf(copy: PathLike, original: PathLike): boolean {
  const [one, other] = [lstat(copy), lstat(original)];
  if (!one || !other || one.mode !== other.mode || one.size !== other.size) return false;
  if (one.isSymbolicLink()) return fs.readlinkSync(copy, 'latin1') === fs.readlinkSync(original, 'latin1');
  return Math.abs(one.mtimeMs - other.mtimeMs) < 2;
}

/** Copies `path` from one root to the other, or as much of it as has changed since it was last copied. */
export async function updateCopy(from: string, to: string, path: RawPath): Promise<void> {
  const [original, copy] = [onDisk(from, path), onDisk(to, path)];
  const stats = lstat(original);
  if (!stats) return;
  if (stats.isDirectory() && lstat(copy)?.isDirectory()) {
    makeFolderWritable(copy);
    for (const { name } of readFolder(from, path)) await updateCopy(from, to, childOf(path, name));
    fs.chmodSync(copy, stats.mode);
  } else if (!isCopyOf(copy, original)) {
    deleteTree(copy);
    await copyWhole(original, copy);
  }
}

/** If it does not fit, the folder stays where it is, whole. */
export async function moveToStateFolder(layout: Layout, folder: string, to: string): Promise<void> {
  makePrivateFolder(dirname(to));
  makeFolderWritable(folder);
  if (!areOnTwoDisks(dirname(folder), dirname(to))) return fs.renameSync(folder, to);
  try {
    makePrivateFolder(to);
    await updateCopy(folder, to, '');
  } catch (error) {
    deleteTree(to);
    throw error;
  }
  discard(layout, folder);
}
