import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { listUnignored } from '../../git/ignore-rules.ts';
import type { Entry } from '../../model/entry.ts';
import { hasCode } from '../../model/errors.ts';
import { count } from '../../model/text.ts';
import { moveToStateFolder } from '../../store/other-disk.ts';
import { withScratch } from '../../store/scratch.ts';
import { exists, isFileManagersOwn, listFolder, lstat } from '../../system/files.ts';
import { nameOf, onDisk, type RawPath } from '../../system/raw-path.ts';
import { walk } from '../../system/trees.ts';
import { gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';

// A bundler or a file manager goes on writing to a path after its checkout has gone.

/** Ends the name of a folder in `rescued` that holds only ignored files. It expires as snapshots do. */
export const LEFTOVERS = '.leftovers';

/** The `.gitignore` files of `baseCommit` say what is ignored there. Without a repository, nothing is. */
type Folder = Pick<Entry, 'name' | 'path'> & Partial<Pick<Entry, 'commonDir' | 'baseCommit'>>;

/** Whether the path is free but for empty folders and ignored files. Changes nothing. */
export async function holdsOnlyLeftovers(context: Context, folder: Folder): Promise<boolean> {
  const { path, commonDir, baseCommit } = folder;
  const stats = lstat(path);
  if (!stats) return true;
  if (!stats.isDirectory() || exists(join(path, '.git'))) return false;
  if (listFolder(path).length === 0) return true;
  if (!commonDir || !baseCommit) return false;
  const unignored = await withScratch(context.layout, (scratch) =>
    listUnignored(gitOf(context, { commonDir }).at(commonDir, path), baseCommit, { folder: path, scratch }),
  ).catch(() => undefined);
  return unignored?.every((file) => isFileManagersOwn(nameOf(file))) ?? false;
}

/** Frees the path, unless real files are there: then it returns false. The caller has locked it. */
export async function moveLeftoversAside(context: Context, folder: Folder): Promise<boolean> {
  const { layout, host, config } = context;
  const { path, name } = folder;
  if (!exists(path)) return true;
  if (!(await holdsOnlyLeftovers(context, folder))) return false;
  if (await deleteIfWorthless(path)) return true;
  const kept = layout.rescued(`${host.now()}-${name}-${randomUUID().slice(0, 4)}${LEFTOVERS}`);
  await moveToStateFolder(layout, path, kept);
  const days = count(config.cleanup.snapshot_days, 'day');
  context.notify('info', `Ignored files were left at ${path}. They are now in ${kept}, for ${days}.`);
  return true;
}

/** Item by item, so that a file written this instant stops it. */
async function deleteIfWorthless(root: string): Promise<boolean> {
  const items: { path: RawPath; isFolder: boolean }[] = [{ path: '', isFolder: true }];
  let isWorthless = true;
  await walk(root, (path, item) => {
    isWorthless &&= item.isDirectory() || isFileManagersOwn(item.name);
    items.push({ path, isFolder: item.isDirectory() });
    return isWorthless;
  });
  if (!isWorthless) return false;
  try {
    for (const { path, isFolder } of items.reverse())
      (isFolder ? fs.rmdirSync : fs.unlinkSync)(onDisk(root, path));
    return true;
  } catch (error) {
    if (hasCode(error, 'ENOTEMPTY', 'EEXIST', 'EACCES')) return false;
    throw error;
  }
}
