import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { hasCode } from '../../model/errors.ts';
import { exists, makePrivateFolder } from '../../system/files.ts';
import { onDisk, parentOf, type RawPath } from '../../system/raw-path.ts';
import { deleteTree, makeFolderWritable, moveTree } from '../../system/trees.ts';
import type { Context } from '../core/context.ts';

/** Marks what a setup script made and a restore by 0.1 replaced. It expires as snapshots do; other rescues stay. */
export const FROM_SETUP = '.setup';

/** Takes something that is in the way, and may be somebody's work, to the state folder's `rescued`. */
export type Rescue = (root: string, path: RawPath) => Promise<void>;

export function rescuer(context: Context, name: string, suffix = ''): Rescue {
  let folder: string | undefined;
  return async (root, path) => {
    const destination = path || 'folder';
    // One rescue never replaces another.
    if (!folder || exists(onDisk(folder, destination))) {
      folder = context.layout.rescued(`${context.host.now()}-${name}-${randomUUID().slice(0, 4)}${suffix}`);
      context.notify(
        suffix ? 'info' : 'warning',
        `What lay in the way of the saved files is now in ${folder}.`,
      );
    }
    makePrivateFolder(onDisk(folder, parentOf(destination)));
    makeFolderWritable(onDisk(root, path));
    await moveTree(onDisk(root, path), onDisk(folder, destination));
    deleteTree(onDisk(root, path));
  };
}

/** Returns whether the place is now free. */
export function deleteIfEmpty(folder: fs.PathLike): boolean {
  try {
    fs.rmdirSync(folder);
    return true;
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return true;
    if (hasCode(error, 'ENOTEMPTY', 'EEXIST', 'ENOTDIR')) return false;
    throw error;
  }
}

/** Renames `folder` to `path`, rescuing whatever has appeared there. */
export async function moveIntoPlace(
  context: Context,
  folder: string,
  { name, path }: { name: string; path: string },
) {
  if (!deleteIfEmpty(path)) await rescuer(context, name)(path, '');
  fs.renameSync(folder, path);
}
