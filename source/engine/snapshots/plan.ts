import type { IndexEntry } from '../../git/index-file.ts';
import type { FilePlan } from '../../store/manifest.ts';
import { foldersOf, prefixesOf, type RawPath } from '../../system/raw-path.ts';
import { usualMode } from './modes.ts';
import type { Scan } from './scan.ts';
import type { SnapshotTree } from './tree.ts';

/** What a restore needs to know besides the snapshot commit. */
export function planFiles(
  scan: Scan,
  { carried, verbatim }: Pick<SnapshotTree, 'carried' | 'verbatim'>,
  index: readonly IndexEntry[],
  umask: number,
): Omit<FilePlan, 'links'> {
  const kept = scan.others.map(({ path, size }) => ({ path, size }));
  const modes: FilePlan['modes'] = [];
  const noteMode = (path: RawPath, mode: number, gitMode?: string) => {
    if ((mode & 0o7777) !== usualMode(gitMode, umask)) modes.push([path, mode & 0o7777]);
  };
  for (const [path, stats] of scan.files) {
    const gitMode = carried.get(path);
    if (!gitMode) kept.push({ path, size: stats.size });
    else if (stats.isFile()) noteMode(path, stats.mode, gitMode);
  }
  for (const [path, mode] of scan.folders) noteMode(path, mode);
  for (const { path, folderMode } of scan.others) if (folderMode) noteMode(path, folderMode);

  const leftOut = index.filter(({ path, skipWorktree }) => skipWorktree && !scan.files.has(path));
  const outermostMissing = (path: RawPath) =>
    prefixesOf(path).find((prefix) => !scan.folders.has(prefix)) ?? path;
  const implied = foldersOf(carried.keys());
  // Something else may stand where a file or folder was left out.
  const isVacant = (path: RawPath) => !carried.has(path) && !implied.has(path);
  return {
    kept,
    verbatim,
    absent: [...new Set(leftOut.map(({ path }) => outermostMissing(path)))].filter(isVacant),
    folders: [...scan.folders.keys()].filter((folder) => !implied.has(folder)),
    umask,
    modes,
    dropped: scan.caches,
  };
}
