import fs, { type Stats } from 'node:fs';
import { join } from 'node:path';
import type { TreeItem } from '../../git/index-file.ts';
import { lstat, makePrivateFolder, readText, replaceFile } from '../../system/files.ts';
import type { RawPath } from '../../system/raw-path.ts';

// Nothing here is needed: without it, a checkpoint starts from the checkout's index and reads each changed file.

/** What is known of the checkout's index for as long as it has this `stamp`. */
export type IndexFacts = {
  stamp: string;
  tree: string;
  extras?: string;
  /** Conflicted or only intended, so tracked but not in the tree. */
  unfinished: TreeItem[];
  submodules: RawPath[];
  trackedProvisioned: RawPath[];
  /** Our copy is newer than every file in it, so git need read none to call it unchanged. */
  isSettled?: boolean;
};

/** A file that has been read, for as long as it has this `stamp`. */
export type KnownFile = TreeItem & { stamp: string; raw?: string; permissions?: number };

/** The tree of a checkout's files, and how it was made from that of its index. No path is both set and removed. */
export type FilesTree = { tree: string; indexTree: string; set: TreeItem[]; removed: RawPath[] };

export type Cache = { index: IndexFacts; known: KnownFile[]; files: FilesTree };

export const stampOf = (stats: Stats | undefined): string =>
  stats ? `${stats.ino} ${stats.mode} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : 'none';

/** Whether the file system's clock may not have ticked between the file's last change and `at`. */
export const mayChangeUnseen = ({ ctimeMs }: Stats, at: number): boolean =>
  ctimeMs > at - (ctimeMs % 1000 === 0 ? 2000 : 25);

export const ownIndexIn = (folder: string) => join(folder, 'index');
const factsIn = (folder: string) => join(folder, 'facts.json');

export function readCache(folder: string): Cache | undefined {
  try {
    const { ownStamp, ...cache } = JSON.parse(readText(factsIn(folder)) ?? '');
    return ownStamp === stampOf(lstat(ownIndexIn(folder))) ? cache : undefined;
  } catch {
    return undefined;
  }
}

/** `newIndex` takes the place of the index file there. */
export function writeCache(folder: string, cache: Cache, newIndex: string | undefined): void {
  makePrivateFolder(folder);
  // Renaming over a file makes ext4 write the new one out first, which a cache is not worth.
  if (newIndex) fs.rmSync(ownIndexIn(folder), { force: true });
  if (newIndex && lstat(newIndex)) fs.renameSync(newIndex, ownIndexIn(folder));
  replaceFile(factsIn(folder), JSON.stringify({ ownStamp: stampOf(lstat(ownIndexIn(folder))), ...cache }));
}
