import fs from 'node:fs';
import type { Entry } from '../../model/entry.ts';
import { messageOf } from '../../model/errors.ts';
import { type Manifest, storeOf } from '../../store/manifest.ts';
import { exists, lstat } from '../../system/files.ts';
import { pace } from '../../system/pace.ts';
import { childOf, onDisk, parentOf, prefixesOf, type RawPath } from '../../system/raw-path.ts';
import { copyTree, deleteTree, moveTree, readFolder } from '../../system/trees.ts';
import type { Context } from '../context.ts';
import { includedFiles } from '../worktrees/include.ts';
import { asChanged, asItIs, provision, remember } from '../worktrees/provision.ts';
import type { Rescue } from '../worktrees/rescue.ts';

/** An intent's `setupAt` while the copies for the script are being made. */
export const SETUP_NOT_BEGUN = Number.MAX_SAFE_INTEGER;

export async function copyKept(context: Context, entry: Entry, manifest: Manifest): Promise<void> {
  for (const { path, from, to } of keptInStore(context, entry, manifest)) {
    context.signal?.throwIfAborted();
    fs.mkdirSync(onDisk(entry.path, parentOf(path)), { recursive: true });
    if (!exists(to)) await copyTree(from, to);
  }
}

/**
 * Renames the kept files home. Repeatable: what has left the store is already there.
 * What stands in a file's place is rescued, unless it is a mere copy or dates from before `setupAt`.
 */
export async function moveKept(
  context: Context,
  entry: Entry,
  manifest: Manifest,
  { setupAt = 0, rescue }: { setupAt: number | undefined; rescue: Rescue },
): Promise<void> {
  const { files } = storeOf(context.layout, entry.id);
  const isOurs = (path: RawPath): boolean => {
    const [stats, saved] = [lstat(onDisk(entry.path, path)), lstat(onDisk(files, path))];
    if (stats?.isDirectory())
      return readFolder(entry.path, path).every(({ name }) => isOurs(childOf(path, name)));
    if (!stats || (setupAt !== SETUP_NOT_BEGUN && stats.ctimeMs < setupAt)) return true;
    return stats.size === saved?.size && Math.abs(stats.mtimeMs - saved.mtimeMs) < 2;
  };
  for (const { path, from, to } of keptInStore(context, entry, manifest)) {
    await pace();
    for (const folder of prefixesOf(parentOf(path))) {
      if (lstat(onDisk(entry.path, folder))?.isDirectory() === false) await rescue(entry.path, folder);
    }
    fs.mkdirSync(onDisk(entry.path, parentOf(path)), { recursive: true });
    if (path === '.git' || isOurs(path)) deleteTree(to);
    else await rescue(entry.path, path);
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

function keptInStore({ layout }: Context, entry: Entry, manifest: Manifest) {
  const { files } = storeOf(layout, entry.id);
  return manifest.kept
    .map(({ path }) => ({ path, from: onDisk(files, path), to: onDisk(entry.path, path) }))
    .filter(({ from }) => exists(from));
}
