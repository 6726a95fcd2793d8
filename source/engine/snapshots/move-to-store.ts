import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { removeLock } from '../../git/admin-folder.ts';
import { CoppiceError, hasCode } from '../../model/errors.ts';
import { formatSize } from '../../model/text.ts';
import type { Layout } from '../../store/layout.ts';
import { type Manifest, storeOf } from '../../store/manifest.ts';
import { areOnTwoDisks, freeBytes, updateCopy } from '../../store/other-disk.ts';
import { exists, flush, listFolder, makePrivateFolder } from '../../system/files.ts';
import { pace } from '../../system/pace.ts';
import { foldersOf, fromRaw, onDisk, parentOf } from '../../system/raw-path.ts';
import { deleteTree, makeFolderWritable, moveTree } from '../../system/trees.ts';
import { keepLateWrites } from './late-writes.ts';
import { lockNestedWorktrees } from './links.ts';

type Sources = { checkout: string; adminDir: string };

/** Copies what lies on another disk than the private store, while the removal can still be undone. */
export async function copyAhead(layout: Layout, manifest: Manifest, from: Sources): Promise<void> {
  const store = storeOf(layout, manifest.entry.id);
  try {
    if (mustCopy(from.checkout, store.root)) {
      if (sizeOfKept(manifest) > freeBytes(store.root)) throw noRoom(layout, manifest);
      await copyKeptFiles(manifest, from.checkout, store.files);
    }
    if (mustCopy(from.adminDir, store.root)) await updateCopy(from.adminDir, store.admin, '');
  } catch (error) {
    // At once, since undoing the removal needs a little room too.
    deleteTree(store.root);
    throw hasCode(error, 'ENOSPC', 'EDQUOT') ? noRoom(layout, manifest) : error;
  }
}

/** Renames what git cannot hold into the private store, which costs the same whatever its size. Repeatable. */
export async function moveToStore(layout: Layout, planned: Manifest, from: Sources): Promise<Manifest> {
  const manifest = await keepLateWrites(layout, planned, from.checkout);
  const store = storeOf(layout, manifest.entry.id);
  lockNestedWorktrees(manifest);
  const keep = mustCopy(from.checkout, store.root) ? copyKeptFiles : moveKeptFiles;
  await keep(manifest, from.checkout, store.files);
  if (!exists(store.admin)) await moveTree(from.adminDir, store.admin);
  else if (exists(from.adminDir)) await updateGitState(from.adminDir, store.admin);
  removeLock(store.admin);
  const indexFiles = listFolder(store.admin).filter((name) => /^(index$|sharedindex\.)/.test(name));
  if (manifest.indexTree) for (const name of indexFiles) fs.rmSync(join(store.admin, name));
  // The renames must reach the disk before the deletion of the folders that they came from.
  flush(store.root);
  return manifest;
}

const mustCopy = (folder: string, store: string) => exists(folder) && areOnTwoDisks(dirname(folder), store);

async function moveKeptFiles({ kept }: Manifest, checkout: string, files: string): Promise<void> {
  for (const folder of foldersOf(kept.map(({ path }) => path))) makeFolderWritable(onDisk(checkout, folder));
  for (const { path } of kept) {
    await pace();
    if (exists(onDisk(files, path)) || !exists(onDisk(checkout, path))) continue;
    makePrivateFolder(onDisk(files, parentOf(path)));
    makeFolderWritable(onDisk(checkout, path));
    await moveTree(onDisk(checkout, path), onDisk(files, path));
  }
}

async function copyKeptFiles({ kept }: Manifest, checkout: string, files: string): Promise<void> {
  for (const { path } of kept) {
    await pace();
    makePrivateFolder(onDisk(files, parentOf(path)));
    await updateCopy(checkout, files, path);
  }
}

/** What git has deleted since the copy, such as a lock or the state of a merge, must not come back. */
async function updateGitState(adminDir: string, copy: string): Promise<void> {
  await updateCopy(adminDir, copy, '');
  for (const name of listFolder(copy)) if (!exists(join(adminDir, name))) deleteTree(join(copy, name));
}

const sizeOfKept = ({ kept }: Manifest) => kept.reduce((sum, { size }) => sum + size, 0);

function noRoom(layout: Layout, { kept }: Manifest): CoppiceError {
  const [largest] = kept.toSorted((a, b) => b.size - a.size);
  const example = largest ? `; the largest is ${fromRaw(largest.path)} (${formatSize(largest.size)})` : '';
  return new CoppiceError(
    'snapshot-failed',
    `the files that git cannot hold do not fit on the disk of ${layout.root}${example}`,
  );
}
