import fs from 'node:fs';
import type { Entry } from '../../model/entry.ts';
import { messageOf } from '../../model/errors.ts';
import { type Manifest, storeOf } from '../../store/manifest.ts';
import { exists, lstat } from '../../system/files.ts';
import { pace } from '../../system/pace.ts';
import { childOf, onDisk, parentOf, type RawPath } from '../../system/raw-path.ts';
import { copyTree, makeFolderWritable, moveTree, readFolder } from '../../system/trees.ts';
import type { Context } from '../context.ts';
import { includedFiles } from '../worktrees/include.ts';
import { asChanged, asItIs, provision, remember } from '../worktrees/provision.ts';
import type { Rescue } from '../worktrees/rescue.ts';

export async function copyKept(context: Context, entry: Entry, manifest: Manifest): Promise<void> {
  for (const { from, to } of keptInStore(context, entry, manifest)) {
    context.signal?.throwIfAborted();
    if (!exists(to)) await copyTree(from, to);
  }
}

/** Renames the kept files home. Repeatable: what has left the store is already there. */
export async function moveKept(
  context: Context,
  entry: Entry,
  manifest: Manifest,
  { copiedBefore = 0, rescue }: { copiedBefore: number | undefined; rescue: Rescue },
): Promise<void> {
  for (const { path, from, to } of keptInStore(context, entry, manifest)) {
    await pace();
    if (exists(to) && path !== '.git' && hasChangedSince(entry.path, path, copiedBefore))
      await rescue(entry.path, path);
    else if (exists(to)) deleteCopy(entry.path, path);
    await moveTree(from, to);
  }
}

/** Included files that were missing or never changed come afresh from the source, if it still has them. */
export async function refreshProvisioned(context: Context, entry: Entry, manifest: Manifest): Promise<void> {
  const saved = manifest.provisioned.flatMap(({ path, changed }) =>
    changed ? asChanged(path) : asItIs(entry.path, path),
  );
  remember(context.layout, entry, saved);
  const included = await includedFiles(context, entry.sourceRoot).catch((error) => {
    context.notify('warning', messageOf(error));
    return [];
  });
  const unchanged = new Set(manifest.provisioned.filter(({ changed }) => !changed).map(({ path }) => path));
  if (included.length > 0) await provision(context, entry, included, unchanged);
}

function* keptInStore({ layout }: Context, entry: Entry, manifest: Manifest) {
  for (const { path } of manifest.kept) {
    const from = onDisk(storeOf(layout, entry.id).files, path);
    if (!exists(from)) continue;
    fs.mkdirSync(onDisk(entry.path, parentOf(path)), { recursive: true });
    yield { path, from, to: onDisk(entry.path, path) };
  }
}

function hasChangedSince(root: string, path: RawPath, time: number): boolean {
  const stats = lstat(onDisk(root, path));
  if (!stats || stats.ctimeMs >= time) return true;
  return (
    stats.isDirectory() &&
    readFolder(root, path).some(({ name }) => hasChangedSince(root, childOf(path, name), time))
  );
}

function deleteCopy(root: string, path: RawPath): void {
  if (!lstat(onDisk(root, path))?.isDirectory()) {
    fs.unlinkSync(onDisk(root, path));
    return;
  }
  makeFolderWritable(onDisk(root, path));
  for (const { name } of readFolder(root, path)) deleteCopy(root, childOf(path, name));
  fs.rmdirSync(onDisk(root, path));
}
