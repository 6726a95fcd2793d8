import fs, { type Stats } from 'node:fs';
import type { Git } from '../../git/git.ts';
import { listUntracked, MODE, type TreeItem } from '../../git/index-file.ts';
import { parseChanges, type TreeChange } from '../../git/objects.ts';
import { exists, lstat } from '../../system/files.ts';
import { onDisk, type RawPath } from '../../system/raw-path.ts';
import { fileAt } from '../checkout/whole-files.ts';
import type { IndexFacts } from './cache.ts';
import type { LeftOut } from './state.ts';

/** How a checkout's files differ from its index, as far as can be told without reading them. */
export type Survey = {
  /** With its entry in the index, if it has one. */
  changed: Map<RawPath, { stats: Stats; entry?: TreeItem }>;
  gone: TreeItem[];
  movedSubmodules: TreeItem[];
  leftOut: LeftOut[];
};

type Index = { git: Git; facts: Pick<IndexFacts, 'unfinished' | 'submodules'> };

/** `also` are files to take even if they are ignored. */
export async function surveyFiles(root: string, index: Index, also: readonly RawPath[]): Promise<Survey> {
  const { git, facts } = index;
  const [tracked, untracked, ignored] = await Promise.all([
    unlikeIndex(git),
    listUntracked(git),
    notInIndex(git, also),
  ]);
  const survey: Survey = { changed: new Map(), gone: [], movedSubmodules: [], leftOut: [] };
  const add = (path: RawPath, entry?: TreeItem) => {
    const stats = lstat(onDisk(root, path));
    if (!stats) return;
    if (stats.isDirectory()) survey.leftOut.push({ path, reason: 'repository' });
    else if (isReadable(root, path, stats)) survey.changed.set(path, { stats, entry });
    else survey.leftOut.push({ path, reason: 'unreadable' });
  };
  for (const { path, change, mode, before } of tracked) {
    const entry = { path, ...before };
    if (change === 'D') survey.gone.push(entry);
    else if (mode === MODE.submodule && before.mode === mode) survey.movedSubmodules.push(entry);
    else add(path, entry);
  }
  const unlisted = [...facts.unfinished.map(({ path }) => path), ...ignored].filter((path) =>
    fileAt(root, path),
  );
  for (const path of new Set([...untracked, ...unlisted])) add(path.replace(/\/$/, ''));
  for (const path of facts.submodules)
    if (exists(onDisk(root, `${path}/.git`))) survey.leftOut.push({ path, reason: 'repository' });
  return survey;
}

/** By inode, size and times. It runs nothing inside a submodule. */
async function unlikeIndex(git: Git): Promise<TreeChange[]> {
  // These make git compare a file that is flagged as left out, if it is there all the same.
  const sparse = { 'core.sparseCheckout': 'true', 'sparse.expectFilesOutsideOfPatterns': 'false' };
  const args = ['diff-files', '--raw', '-z', '--no-renames', '--ignore-submodules=dirty'];
  return parseChanges(await git.withConfig(sparse).bytes(args));
}

async function notInIndex(git: Git, paths: readonly RawPath[]): Promise<RawPath[]> {
  if (paths.length === 0) return [];
  const tracked = new Set((await git.bytes(['ls-files', '-z'])).toString('latin1').split('\0'));
  return paths.filter((path) => !tracked.has(path));
}

function isReadable(root: string, path: RawPath, stats: Stats): boolean {
  try {
    if (stats.isFile()) fs.accessSync(onDisk(root, path), fs.constants.R_OK);
    return stats.isFile() || stats.isSymbolicLink();
  } catch {
    return false;
  }
}
