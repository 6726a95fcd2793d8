import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { type Entry, isLive } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { linesOf, MAX_LINE_LENGTH } from '../../model/review.ts';
import { readManifest } from '../../store/manifest.ts';
import { lstat, realPath } from '../../system/files.ts';
import { faultOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { MAX_FILE_BYTES } from './file-diffs.ts';

/** A file as it is now, or in the snapshot. A link gives where it leads, as in git, and is never followed. */
export async function contentOf(context: Context, entry: Entry, file: string): Promise<Buffer | undefined> {
  if (!isLive(entry)) {
    if (faultOf(entry)?.kind === 'repository') return undefined;
    return blobOf(context, entry, `${readManifest(context.layout, entry.id).commit}:${file}`);
  }
  const path = join(realPath(entry.path), file);
  if (!isReachedWithoutLinks(realPath(entry.path), dirname(path))) return undefined;
  const stats = lstat(path);
  if (stats?.isSymbolicLink()) return fs.readlinkSync(path, 'buffer');
  if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return undefined;
  const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK } = fs.constants;
  return fs.promises.readFile(path, { flag: O_RDONLY | O_NOFOLLOW | O_NONBLOCK });
}

export async function blobOf(context: Context, entry: Entry, name: string): Promise<Buffer | undefined> {
  return (await context.openReader(entry.commonDir)).blob(name, MAX_FILE_BYTES);
}

/** Some lines of a blob. Those around a hunk are the same on both sides, and the old side is in git and never changes. */
export async function linesOfBlob(
  context: Context,
  entry: Entry,
  { blob, start, count }: { blob: string; start: number; count: number },
) {
  const content = await blobOf(context, entry, blob);
  if (!content)
    throw new CoppiceError('not-found', 'That version of the file is gone, or too large to read.');
  const all = linesOf(content.toString());
  const lines = all.slice(start - 1, start - 1 + count).map((line) => line.slice(0, MAX_LINE_LENGTH));
  return { lines, total: all.length };
}

/** From the top down, so that nothing behind a link is looked at. */
function isReachedWithoutLinks(root: string, folder: string): boolean {
  if (folder === root) return true;
  return (
    folder !== '/' && isReachedWithoutLinks(root, dirname(folder)) && lstat(folder)?.isDirectory() === true
  );
}
