import fs, { type Dirent, type PathLike } from 'node:fs';
import { resolve } from 'node:path';
import { hasCode } from '../model/errors.ts';
import { exists, flush, lstat } from './files.ts';
import { pace } from './pace.ts';
import { isMacOS } from './platform.ts';
import { capture, SYSTEM_TOOLS } from './process.ts';
import { childOf, onDisk, type RawPath } from './raw-path.ts';

/** A smaller file is copied sooner than `cp` is started. */
const MIN_CLONED_BYTES = 1024 * 1024;

export function readFolder(root: string, folder: RawPath): Dirent[] {
  return fs.readdirSync(onDisk(root, folder), { withFileTypes: true, encoding: 'latin1' });
}

/** Visits all that lies under `root`, never through a link. `visit` returns false to skip a folder. */
export async function walk(
  root: string,
  visit: (path: RawPath, item: Dirent) => boolean | undefined,
  folder: RawPath = '',
): Promise<void> {
  await pace();
  let items: Dirent[];
  try {
    items = readFolder(root, folder);
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EACCES')) return;
    throw error;
  }
  for (const item of items) {
    const path = childOf(folder, item.name);
    if (visit(path, item) !== false && item.isDirectory()) await walk(root, visit, path);
  }
}

export async function sizeOnDisk(root: string): Promise<number> {
  let bytes = 0;
  await walk(root, (path) => {
    try {
      bytes += fs.lstatSync(onDisk(root, path)).blocks * 512;
    } catch {
      // What vanished or cannot be read cannot be counted.
    }
  });
  return bytes;
}

/** Copies a file, link or folder with its modes and times, cloning where the disk can. */
export async function copyTree(from: PathLike, to: PathLike, options = { flush: false }): Promise<void> {
  if (!(isMacOS() && (await cloneWithCp(from, to, options)))) await copyEach(from, to, options);
}

/** Node's copy does not clone on macOS. Returns false, having left nothing, if `cp` is not worth it or fails. */
async function cloneWithCp(from: PathLike, to: PathLike, options: { flush: boolean }): Promise<boolean> {
  const stats = fs.lstatSync(from);
  const isWorthIt = stats.isDirectory() ? !options.flush : stats.size >= MIN_CLONED_BYTES;
  if (!isWorthIt || exists(to)) return false;
  const args = ['-cRPp', resolve(String(from)), resolve(String(to))];
  const { code } = await capture({ program: 'cp', args, env: SYSTEM_TOOLS });
  if (code !== 0) deleteTree(to);
  else if (options.flush) flush(to);
  return code === 0;
}

async function copyEach(from: PathLike, to: PathLike, options: { flush: boolean }): Promise<void> {
  const stats = fs.lstatSync(from);
  if (stats.isSymbolicLink()) return fs.symlinkSync(fs.readlinkSync(from, 'buffer'), to);
  if (stats.isDirectory()) {
    fs.mkdirSync(to, { mode: 0o700 });
    for (const name of fs.readdirSync(from, 'buffer')) {
      await copyEach(inside(from, name), inside(to, name), options);
    }
  } else if (stats.isFile()) {
    await fs.promises.copyFile(from, to, fs.constants.COPYFILE_EXCL | fs.constants.COPYFILE_FICLONE);
  } else {
    // Pipes and sockets have no content.
    return;
  }
  if (options.flush) flush(to);
  fs.chmodSync(to, stats.mode);
  fs.utimesSync(to, stats.atime, stats.mtime);
}

/**
 * Renames, or copies between disks and leaves `from` for the caller to discard.
 * Either way `to` appears whole or not at all.
 */
export async function moveTree(from: PathLike, to: PathLike): Promise<void> {
  try {
    fs.renameSync(from, to);
  } catch (error) {
    if (!hasCode(error, 'EXDEV')) throw error;
    await copyWhole(from, to);
  }
}

/** `to` appears whole or not at all, and is on the disk when this returns. */
export async function copyWhole(from: PathLike, to: PathLike): Promise<void> {
  // Short, since `to` may have the longest name that the disk allows.
  const draft = inside(bytesOf(to).subarray(0, bytesOf(to).lastIndexOf('/')), Buffer.from('.coppice-draft'));
  deleteTree(draft);
  await copyTree(from, draft, { flush: true });
  if (exists(draft)) fs.renameSync(draft, to);
}

/** Deletes a file, link or folder, read-only or not. */
export function deleteTree(path: PathLike): void {
  const stats = lstat(path);
  if (stats?.isDirectory()) {
    makeFolderWritable(path);
    for (const name of fs.readdirSync(path, 'buffer')) deleteTree(inside(path, name));
    fs.rmdirSync(path);
  } else if (stats) {
    fs.unlinkSync(path);
  }
}

/** Nothing can be moved into or out of a read-only folder, nor can it be moved itself. */
export function makeFolderWritable(path: PathLike): void {
  const stats = lstat(path);
  if (stats?.isDirectory() && (stats.mode & 0o700) !== 0o700) fs.chmodSync(path, stats.mode | 0o700);
}

const bytesOf = (path: PathLike) => (Buffer.isBuffer(path) ? path : Buffer.from(String(path)));
const inside = (folder: PathLike, name: Buffer) => Buffer.concat([bytesOf(folder), Buffer.from('/'), name]);
