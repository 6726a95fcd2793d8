import type { Stats } from 'node:fs';
import type { GitConfig } from '../../git/config.ts';
import { requiringFilters } from '../../git/conversion.ts';
import type { Git } from '../../git/git.ts';
import {
  editIndex,
  type IndexEntry,
  MODE,
  stageFiles,
  type TreeItem,
  writeTree,
} from '../../git/index-file.ts';
import { diffTrees, rawBlobId } from '../../git/objects.ts';
import { readStatus } from '../../git/status.ts';
import { hasCode } from '../../model/errors.ts';
import { pace } from '../../system/pace.ts';
import { onDisk, type RawPath } from '../../system/raw-path.ts';
import type { Context } from '../core/context.ts';
import { type Scan, unreadable } from './scan.ts';
import { allowedInGit } from './size-limits.ts';

export type SnapshotTree = {
  tree: string;
  /** The files that the tree reproduces, with their git modes. */
  carried: Map<RawPath, string>;
  /** Those of them that were read and found equal to their blob. */
  verbatim: RawPath[];
  /** Git calls such a file modified on its size alone, which only the real index remembers. */
  hasPhantomChange: boolean;
  newBlobBytes: number;
};

type Inputs = {
  folder: string;
  scan: Scan;
  config: GitConfig;
  tracked: ReadonlyMap<RawPath, IndexEntry>;
  indexTree: string;
  untouched: ReadonlySet<RawPath>;
  secret: ReadonlySet<RawPath>;
};

/**
 * Turns a scratch copy of the index into the tree of what is on disk, then checks that tree against the
 * bytes of every touched file. Nothing counts as saved because git says so.
 */
export async function writeSnapshotTree(context: Context, git: Git, inputs: Inputs): Promise<SnapshotTree> {
  const { folder, scan, config, tracked, indexTree, untouched, secret } = inputs;
  const carried = new Map<RawPath, string>();
  const verbatim: RawPath[] = [];
  const carryIfEqual = async (path: RawPath, stats: Stats, item: TreeItem | undefined) => {
    if (item?.mode !== gitModeOf(stats) || !(await hasBytesOf(folder, item, stats))) return false;
    carried.set(path, item.mode);
    if (stats.isFile()) verbatim.push(path);
    return true;
  };
  const entryFor = (path: RawPath) =>
    secret.has(path) || tracked.get(path)?.intentToAdd ? undefined : tracked.get(path);

  const changed = new Map<RawPath, Stats>();
  for (const [path, stats] of scan.files) {
    const entry = entryFor(path);
    if (entry && untouched.has(path)) carried.set(path, entry.mode);
    else if (!(await carryIfEqual(path, stats, entry))) changed.set(path, stats);
    context.signal?.throwIfAborted();
  }

  const accepted = await allowedInGit(git, changed, { limits: context.config.snapshot, config, secret });
  const folders = new Set([
    ...scan.folders.keys(),
    ...scan.others.flatMap((other) => (other.folderMode ? other.path : [])),
  ]);
  const isGone = ({ path, mode, skipWorktree }: IndexEntry) =>
    !scan.files.has(path) && !skipWorktree && !(mode === MODE.submodule && folders.has(path));
  const remove = [...tracked.values()].filter((entry) => isGone(entry) || secret.has(entry.path));
  // Setting an entry afresh drops the flags and file details by which git would skip reading the file.
  const set = accepted.flatMap((path) => tracked.get(path) ?? []);
  await editIndex(git, { remove, set });
  await stageFiles(requiringFilters(git, config), accepted, context.signal);
  const tree = remove.length + accepted.length > 0 ? await writeTree(git) : indexTree;

  const staged = new Map((await diffTrees(git, indexTree, tree)).map((item) => [item.path, item]));
  for (const [path, stats] of changed) await carryIfEqual(path, stats, staged.get(path));
  const sameToGit = [...changed.keys()].filter((path) => tracked.has(path) && !staged.has(path));
  const hasPhantomChange = sameToGit.length > 0 && (await isAnyCalledModified(git, sameToGit));
  const newBlobBytes = [...staged.keys()].reduce((sum, path) => sum + (changed.get(path)?.size ?? 0), 0);
  return { tree, carried, verbatim, hasPhantomChange, newBlobBytes };
}

async function isAnyCalledModified(git: Git, paths: readonly RawPath[]): Promise<boolean> {
  const onRealIndex = git.withEnv({ GIT_INDEX_FILE: undefined });
  const status = await readStatus(onRealIndex, { intoSubmodules: false, trackedOnly: true }).catch(() => {});
  const modified = new Set(status?.unstaged ?? paths);
  return paths.some((path) => modified.has(path));
}

function gitModeOf(stats: Stats): string {
  if (stats.isSymbolicLink()) return MODE.link;
  return stats.mode & 0o100 ? MODE.executable : MODE.file;
}

async function hasBytesOf(folder: string, { path, id }: TreeItem, stats: Stats): Promise<boolean> {
  await pace();
  try {
    return (await rawBlobId(onDisk(folder, path), stats, id)) === id;
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return false;
    throw unreadable(path, error);
  }
}
