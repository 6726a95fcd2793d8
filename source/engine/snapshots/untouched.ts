import type { Stats } from 'node:fs';
import type { GitConfig } from '../../git/config.ts';
import {
  attributeValues,
  conversionDigest,
  filterDrivers,
  hasOwnFilters,
  isAttributes,
} from '../../git/conversion.ts';
import type { Git } from '../../git/git.ts';
import { countUnshared } from '../../git/history.ts';
import { type IndexEntry, MODE } from '../../git/index-file.ts';
import { diffTrees } from '../../git/objects.ts';
import type { Baseline } from '../../store/checkout-notes.ts';
import { exists, lstat } from '../../system/files.ts';
import { onDisk, type RawPath } from '../../system/raw-path.ts';
import type { Context } from '../core/context.ts';
import { readable } from './scan.ts';

/** What lets a file's change time show that another checkout would write it again byte for byte. */
export type CheckoutProof = {
  at: number;
  /** Where the index no longer has what was checked out. */
  changed: ReadonlySet<RawPath>;
  /** Where the disk no longer has the file that was checked out. */
  replaced: ReadonlySet<RawPath>;
  /** The filters that cannot be relied on to give the same bytes again. */
  doubtedFilters: 'all' | 'all but LFS' | undefined;
};

type Facts = {
  baseline?: Baseline;
  replaced: ReadonlySet<RawPath> | undefined;
  config: GitConfig;
  index: readonly IndexEntry[];
  indexTree: string;
};

export async function proveCheckout(
  { host }: Context,
  git: Git,
  { commonDir, root }: { commonDir: string; root: string },
  { baseline, replaced, config, index, indexTree }: Facts,
): Promise<CheckoutProof | undefined> {
  if (!replaced || baseline?.conversion !== conversionDigest(host, { config, commonDir, root }))
    return undefined;
  // The commit of the checkout may since have been collected.
  const changes = await diffTrees(git, baseline.commit, indexTree).catch(() => undefined);
  if (!changes) return undefined;
  // LFS fetches content from elsewhere, and only pushed content is sure to stay there.
  const lfsMayFail =
    filterDrivers(config).has('lfs') &&
    index.some(({ path }) => isAttributes(path)) &&
    (await countUnshared(git, [baseline.commit])) > 0;
  const ownMayFail = hasOwnFilters(config) ? 'all but LFS' : undefined;
  const changed = new Set(changes.map(({ path }) => path));
  return { at: baseline.at, changed, replaced, doubtedFilters: lfsMayFail ? 'all' : ownMayFail };
}

/**
 * Whether a file is still the one that git wrote. Without `stats`, `find` has vouched for its change time.
 * That cannot be set back, so this trusts neither git's flags nor modification times.
 */
export function isAsCheckedOut(
  { at, replaced }: Pick<CheckoutProof, 'at' | 'replaced'>,
  path: RawPath,
  stats?: Stats,
): boolean {
  return !replaced.has(path) && (!stats || stats.ctimeMs < at);
}

type Files = {
  root: string;
  index: readonly IndexEntry[];
  untracked: readonly RawPath[];
  /** Whether `find` has seen a plain file there that is older than the checkout's end. */
  isKnownUntouched: (entry: IndexEntry) => boolean;
};

/** The files that need not be read, since another checkout would write them again. */
export async function findUntouched(
  git: Git,
  proof: CheckoutProof | undefined,
  { root, index, untracked, isKnownUntouched }: Files,
): Promise<Set<RawPath>> {
  const untouched = new Set<RawPath>();
  if (!proof || [...untracked, ...proof.changed].some(isAttributes)) return untouched;
  const { changed, doubtedFilters } = proof;
  const isUntouched = (entry: IndexEntry): boolean => {
    const { path, mode } = entry;
    if (entry.stage > 0 || entry.intentToAdd || changed.has(path)) return false;
    if (isKnownUntouched(entry)) return isAsCheckedOut(proof, path);
    const stats = readable(path, () => lstat(onDisk(root, path)));
    // With core.symlinks off, git writes a link as a plain file.
    const isSameKind = mode === MODE.link ? stats?.isSymbolicLink() : stats?.isFile();
    return isSameKind === true && isAsCheckedOut(proof, path, stats);
  };
  const isLeftOut = ({ path, skipWorktree }: IndexEntry) => skipWorktree && !exists(onDisk(root, path));
  for (const entry of index) {
    if (isUntouched(entry)) untouched.add(entry.path);
    else if (isAttributes(entry.path) && !isLeftOut(entry)) return new Set();
  }

  if (doubtedFilters) {
    for (const [path, filter] of await attributeValues(git, 'filter', [...untouched]))
      if (doubtedFilters === 'all' || filter !== 'lfs') untouched.delete(path);
  }
  return untouched;
}
