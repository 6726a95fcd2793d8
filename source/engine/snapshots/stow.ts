import fs from 'node:fs';
import { join } from 'node:path';
import { removeLock } from '../../git/admin-folder.ts';
import type { Layout } from '../../store/layout.ts';
import { type Manifest, storeOf } from '../../store/manifest.ts';
import { exists, flush, listFolder, makePrivateFolder } from '../../system/files.ts';
import { pace } from '../../system/pace.ts';
import { foldersOf, onDisk, parentOf } from '../../system/raw-path.ts';
import { makeFolderWritable, moveTree } from '../../system/trees.ts';
import { keepLateWrites } from './late-writes.ts';
import { lockNestedWorktrees } from './links.ts';

/** Renames what git cannot hold into the private store, which costs the same whatever its size. Repeatable. */
export async function stow(layout: Layout, planned: Manifest, from: { checkout: string; adminDir: string }) {
  const manifest = await keepLateWrites(layout, planned, from.checkout);
  const store = storeOf(layout, manifest.entry.id);
  lockNestedWorktrees(manifest);
  for (const folder of foldersOf(manifest.kept.map(({ path }) => path)))
    makeFolderWritable(onDisk(from.checkout, folder));
  for (const { path } of manifest.kept) {
    await pace();
    if (exists(onDisk(store.files, path)) || !exists(onDisk(from.checkout, path))) continue;
    makePrivateFolder(onDisk(store.files, parentOf(path)));
    makeFolderWritable(onDisk(from.checkout, path));
    await moveTree(onDisk(from.checkout, path), onDisk(store.files, path));
  }
  if (!exists(store.admin)) {
    removeLock(from.adminDir);
    const indexFiles = listFolder(from.adminDir).filter((name) => /^(index$|sharedindex\.)/.test(name));
    if (manifest.indexTree) for (const name of indexFiles) fs.rmSync(join(from.adminDir, name));
    await moveTree(from.adminDir, store.admin);
  }
  // The renames must reach the disk before the deletion of the folders that they came from.
  flush(store.root);
}
