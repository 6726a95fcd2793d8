import fs, { type PathLike, type Stats } from 'node:fs';
import { rawBlobId } from '../../git/objects.ts';
import { lstat } from '../../system/files.ts';
import { childOf, onDisk, parentOf, prefixesOf, type RawPath } from '../../system/raw-path.ts';
import { copyTree, moveTree, readFolder } from '../../system/trees.ts';

// Changes to a checkout that leave each file whole at every moment, and never go through a link.

const isFolder = (root: string, path: RawPath) => lstat(onDisk(root, path))?.isDirectory() ?? false;
const isReachable = (root: string, path: RawPath) =>
  prefixesOf(parentOf(path)).every((folder) => isFolder(root, folder));

/** The file or link at `path`, if there is one. */
export function fileAt(root: string, path: RawPath): Stats | undefined {
  const stats = isReachable(root, path) ? lstat(onDisk(root, path)) : undefined;
  return stats?.isDirectory() ? undefined : stats;
}

/** Changes when the file is written. The change time is left out, as linking or renaming alters it. */
export function stampOf(stats: Stats | undefined): string | undefined {
  return stats && `${stats.ino} ${stats.mode} ${stats.size} ${stats.mtimeMs}`;
}

export async function digestOf(root: string, path: RawPath): Promise<string | undefined> {
  const stats = fileAt(root, path);
  if (!stats) return undefined;
  const hasContent = stats.isFile() || stats.isSymbolicLink();
  return `${stats.mode} ${hasContent ? await rawBlobId(onDisk(root, path), stats, '') : ''}`;
}

export async function carry(from: PathLike, to: PathLike): Promise<void> {
  await moveTree(from, to);
  fs.rmSync(from, { force: true });
}

/** Gives a file a second name, so that it outlives being replaced. */
export async function keepAlso(file: PathLike, as: PathLike): Promise<void> {
  try {
    // On macOS a hard link to a symbolic link leads to what that points at.
    if (!fs.lstatSync(file).isSymbolicLink()) return fs.linkSync(file, as);
  } catch {
    // Not every file system has hard links.
  }
  await copyTree(file, as);
}

/** Replaces a file, or folders that hold none. */
export async function putInPlace(from: PathLike, root: string, path: RawPath): Promise<void> {
  makeFolders(root, parentOf(path));
  if (isFolder(root, path)) dropEmptyTree(root, path);
  await carry(from, onDisk(root, path));
}

export function makeFolders(root: string, folder: RawPath): void {
  for (const path of prefixesOf(folder)) if (!isFolder(root, path)) fs.mkdirSync(onDisk(root, path));
}

/** From `folder` upwards. Those that are `needed` again stay, since a shell may be standing in one. */
export function dropEmptyFolders(root: string, folder: RawPath, needed: ReadonlySet<RawPath>): void {
  if (!isReachable(root, folder)) return;
  try {
    for (let path = folder; !needed.has(path); path = parentOf(path)) fs.rmdirSync(onDisk(root, path));
  } catch {
    // It holds something else.
  }
}

function dropEmptyTree(root: string, folder: RawPath): void {
  for (const item of readFolder(root, folder))
    if (item.isDirectory()) dropEmptyTree(root, childOf(folder, item.name));
  fs.rmdirSync(onDisk(root, folder));
}
