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
import type { RawPath } from '../../system/raw-path.ts';
import type { Context } from '../context.ts';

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
 * The files that need not be read.
 * A file's change time cannot be set back, so this trusts neither git's flags nor modification times.
 */
export async function findUntouched(
  git: Git,
  proof: CheckoutProof | undefined,
  { tracked, files }: { tracked: ReadonlyMap<RawPath, IndexEntry>; files: ReadonlyMap<RawPath, Stats> },
): Promise<Set<RawPath>> {
  const untouched = new Set<RawPath>();
  if (!proof) return untouched;
  const { changed, replaced, doubtedFilters } = proof;
  for (const [path, stats] of files) {
    const entry = tracked.get(path);
    const sameFile = entry && !entry.intentToAdd && !replaced.has(path);
    // With core.symlinks off, git writes a link as a plain file.
    const sameKind = stats.isSymbolicLink() === (entry?.mode === MODE.link);
    if (sameFile && sameKind && stats.ctimeMs < proof.at && !changed.has(path)) untouched.add(path);
  }

  const attributeFiles = [...tracked.keys(), ...files.keys(), ...changed].filter(isAttributes);
  const leftOut = (path: RawPath) =>
    tracked.get(path)?.skipWorktree && !files.has(path) && !changed.has(path);
  if (attributeFiles.some((path) => !untouched.has(path) && !leftOut(path))) return new Set();

  if (doubtedFilters) {
    for (const [path, filter] of await attributeValues(git, 'filter', [...untouched]))
      if (doubtedFilters === 'all' || filter !== 'lfs') untouched.delete(path);
  }
  return untouched;
}
