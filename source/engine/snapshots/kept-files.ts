import fs from 'node:fs';
import { linkedGitDir } from '../../git/admin-folder.ts';
import type { Entry } from '../../model/entry.ts';
import { hasCode, messageOf } from '../../model/errors.ts';
import { type Manifest, storeOf } from '../../store/manifest.ts';
import { areOnTwoDisks, isCopyOf } from '../../store/other-disk.ts';
import { exists, lstat } from '../../system/files.ts';
import { onDisk, parentOf, prefixesOf, type RawPath } from '../../system/raw-path.ts';
import { copyTree, deleteTree } from '../../system/trees.ts';
import type { Rescue } from '../checkout/rescue.ts';
import type { Context } from '../core/context.ts';
import { includedFiles } from '../setup/include.ts';
import { asChanged, asItIs, provision, remember } from '../setup/provision.ts';
import { puttingBack } from './put-back.ts';

/** An intent's `setupAt` while the copies for the script are being made. */
export const SETUP_NOT_BEGUN = Number.MAX_SAFE_INTEGER;

export const hasSetupBegun = (setupAt: number | undefined): setupAt is number =>
  setupAt !== undefined && setupAt !== SETUP_NOT_BEGUN;

/** Gives the checkout at `root` copies of the kept files. Leaves no half copy behind. */
export async function copyKept(
  context: Context,
  entry: Entry,
  manifest: Manifest,
  options: { root: string; flush: boolean },
) {
  const { files } = storeOf(context.layout, entry.id);
  for (const path of keptInStore(files, manifest)) {
    context.signal?.throwIfAborted();
    const to = onDisk(options.root, path);
    fs.mkdirSync(onDisk(options.root, parentOf(path)), { recursive: true });
    if (exists(to)) continue;
    await copyTree(onDisk(files, path), to, options).catch((error) => {
      if (!hasCode(error, 'EEXIST')) deleteTree(to);
      throw error;
    });
  }
}

/** Renames the kept files home. Repeatable: what has left the store is already there. */
export async function moveKept(
  context: Context,
  entry: Entry,
  manifest: Manifest,
  { setupAt, rescue }: { setupAt: number | undefined; rescue: Rescue },
): Promise<void> {
  const { files } = storeOf(context.layout, entry.id);
  const paths = keptInStore(files, manifest);
  if (paths.length === 0) return;
  const putBack = puttingBack({
    saved: files,
    live: entry.path,
    method: areOnTwoDisks(files, entry.path) ? 'copy' : 'move',
    since: setupAt ?? 0,
    // Fresh ones were copied in for the script. They held no work, so an edit of one is no clash.
    leave: hasSetupBegun(setupAt) ? unchangedProvisioned(manifest) : undefined,
    rescue,
  });
  for (const path of paths) {
    for (const folder of prefixesOf(parentOf(path))) {
      if (lstat(onDisk(entry.path, folder))?.isDirectory() === false) await rescue(entry.path, folder);
    }
    fs.mkdirSync(onDisk(entry.path, parentOf(path)), { recursive: true });
    if (path === '.git' && linkedGitDir(entry.path) === entry.adminDir) deleteTree(onDisk(entry.path, path));
    await putBack(path);
  }
}

const unchangedProvisioned = ({ provisioned }: Manifest) =>
  new Set(provisioned.filter(({ changed }) => !changed).map(({ path }) => path));

/** Included files that were missing or never changed come afresh from the source, if it still has them. */
export async function refreshProvisioned(context: Context, entry: Entry, manifest: Manifest): Promise<void> {
  // After a crash, someone may have edited one that was already back.
  const isEdited = (path: RawPath) => {
    const [file, source] = [onDisk(entry.path, path), onDisk(entry.sourceRoot, path)];
    const stats = lstat(file);
    return stats?.isFile() && stats.mtimeMs >= (manifest.readAt ?? Infinity) && !isCopyOf(file, source);
  };
  const unchanged = new Set([...unchangedProvisioned(manifest)].filter((path) => !isEdited(path)));
  const saved = manifest.provisioned.flatMap(({ path }) =>
    unchanged.has(path) ? asItIs(entry.path, path) : asChanged(path),
  );
  remember(context.layout, entry, saved);
  const included = await includedFiles(context, entry.sourceRoot).catch((error) => {
    context.notify('warning', messageOf(error));
    return [];
  });
  if (included.length > 0) await provision(context, entry, included, unchanged);
}

function keptInStore(files: string, { kept }: Manifest): RawPath[] {
  return kept.map(({ path }) => path).filter((path) => exists(onDisk(files, path)));
}
