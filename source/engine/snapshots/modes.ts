import fs from 'node:fs';
import { MODE, type TreeItem } from '../../git/index-file.ts';
import type { FilePlan } from '../../store/manifest.ts';
import { lstat } from '../../system/files.ts';
import { foldersOf, onDisk, type RawPath } from '../../system/raw-path.ts';

/** The mode that git gives a file of `gitMode`, or a folder. */
export function usualMode(gitMode: string | undefined, umask: number): number {
  return (gitMode === MODE.file ? 0o666 : 0o777) & ~umask;
}

/**
 * Sets the unusual modes. With `items`, also the usual ones of these files and of all folders.
 * `keepWritable` leaves room for more files to be moved in.
 */
export function applyModes(
  root: string,
  plan: FilePlan,
  options: { items?: readonly TreeItem[]; keepWritable?: boolean },
) {
  const { items, keepWritable } = options;
  const folders = items ? [...foldersOf(items.map(({ path }) => path)), ...plan.folders] : [];
  const modes = new Map<RawPath, number>([
    ...folders.map((path) => [path, usualMode(undefined, plan.umask)] as const),
    ...(items ?? []).map(({ path, mode }) => [path, usualMode(mode, plan.umask)] as const),
    ...plan.modes,
  ]);
  // Deepest first, since a folder's mode may shut us out of it.
  for (const [path, mode] of [...modes].sort(([a], [b]) => b.length - a.length)) {
    const stats = lstat(onDisk(root, path));
    if (!stats || stats.isSymbolicLink() || (stats.mode & 0o7777) === mode) continue;
    fs.chmodSync(onDisk(root, path), keepWritable && stats.isDirectory() ? mode | 0o700 : mode);
  }
}
