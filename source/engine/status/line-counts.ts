import fs from 'node:fs';
import { join } from 'node:path';
import { isAttributes } from '../../git/conversion.ts';
import { countChangedLines } from '../../git/diff.ts';
import { literally } from '../../git/index-file.ts';
import { changedPaths, type Status } from '../../git/status.ts';
import type { Entry } from '../../model/entry.ts';
import type { StatusMemo } from '../../store/status-memo.ts';
import { lstat, readText, unlessMissing } from '../../system/files.ts';
import { onDisk, type RawPath } from '../../system/raw-path.ts';
import { gitIn } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';

export const MAX_FILES_LOOKED_AT = 1000;
const SMALL_BYTES = 256 * 1024;
/** What may be read of a worktree's larger new files, together. */
const LARGE_BYTES_IN_ALL = 4 * 1024 * 1024;
/** On the coarsest disks, a file can change again within this long and keep its times. */
const QUIET_MS = 2000;

/** The lines added and deleted since `fork`, committed or not. */
export async function countWork(
  context: Context,
  entry: Entry,
  { status, fork, memo }: { status: Status; fork: string; memo: StatusMemo },
) {
  const edited = changedPaths({ ...status, untracked: [] });
  const added = countLines(entry.path, status.untracked);
  if (fork === status.head && edited.length === 0) return { insertions: added, deletions: 0 };
  const versions = versionsOf(
    entry.path,
    [...edited, ...status.untracked.filter(isAttributes)],
    context.host.now(),
  );
  const { insertions, deletions } = await memo.recall(
    'lines',
    versions && [
      fork,
      status.listing.toString('latin1'),
      versions,
      readText(join(entry.commonDir, 'info/attributes')),
    ],
    () => countChangedLines(literally(gitIn(context, entry).withoutHooks()), fork),
  );
  return { insertions: insertions + added, deletions };
}

/** What must differ if any of these files changes, unless that cannot be told yet. */
function versionsOf(root: string, paths: readonly RawPath[], now: number) {
  if (paths.length > MAX_FILES_LOOKED_AT) return undefined;
  const found = paths.map((path) => lstat(onDisk(root, path)));
  const isChanging = found.some((stats) => stats && (stats.isDirectory() || stats.ctimeMs > now - QUIET_MS));
  return isChanging ? undefined : found.map((stats) => stats && [stats.ino, stats.size, stats.ctimeMs]);
}

/** The lines of new text files, which git's own count leaves out. */
function countLines(root: string, paths: readonly RawPath[]): number {
  let lines = 0;
  let allowance = LARGE_BYTES_IN_ALL;
  for (const path of paths.slice(0, MAX_FILES_LOOKED_AT)) {
    const stats = lstat(onDisk(root, path));
    if (!stats?.isFile() || stats.size > Math.max(SMALL_BYTES, allowance) || !(stats.mode & 0o400)) continue;
    if (stats.size > SMALL_BYTES) allowance -= stats.size;
    const text = unlessMissing(() => fs.readFileSync(onDisk(root, path), 'latin1'));
    if (text && !text.includes('\0')) lines += text.replace(/\n$/, '').split('\n').length;
  }
  return lines;
}
