import type { Stats } from 'node:fs';
import type { GitConfig } from '../../git/config.ts';
import { attributeValues, conversionDigest, filterDrivers } from '../../git/conversion.ts';
import type { Git } from '../../git/git.ts';
import { countUnshared } from '../../git/history.ts';
import { type IndexEntry, MODE } from '../../git/index-file.ts';
import { diffTrees } from '../../git/objects.ts';
import type { Baseline } from '../../store/checkout-notes.ts';
import { nameOf, type RawPath } from '../../system/raw-path.ts';

/** What lets a file's change time show that another checkout would write it again byte for byte. */
export type CheckoutProof = {
  at: number;
  /** Where the index no longer has what was checked out. */
  changed: ReadonlySet<RawPath>;
  filtersMayFail: boolean;
};

export const isAttributes = (path: RawPath) =>
  path.endsWith('.gitattributes') && nameOf(path) === '.gitattributes';

export async function proveCheckout(
  git: Git,
  baseline: Baseline | undefined,
  now: { config: GitConfig; commonDir: string; index: readonly IndexEntry[]; indexTree: string },
): Promise<CheckoutProof | undefined> {
  if (baseline?.conversion !== conversionDigest(now.config, now.commonDir)) return undefined;
  // The commit of the checkout may since have been collected.
  const changes = await diffTrees(git, baseline.commit, now.indexTree).catch(() => undefined);
  if (!changes) return undefined;
  // A filter such as LFS fetches content from elsewhere, and only pushed content is sure to stay there.
  const filtersMayFail =
    filterDrivers(now.config).size > 0 &&
    now.index.some(({ path }) => isAttributes(path)) &&
    (await countUnshared(git, [baseline.commit])) > 0;
  return { at: baseline.at, changed: new Set(changes.map(({ path }) => path)), filtersMayFail };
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
  const { changed } = proof;
  for (const [path, stats] of files) {
    // Renaming a folder leaves its files' change times alone, but not which inode is at which path.
    const entry = tracked.get(path);
    const sameFile = entry?.inode === stats.ino % 2 ** 32 && !entry.intentToAdd;
    // With core.symlinks off, git writes a link as a plain file.
    const sameKind = stats.isSymbolicLink() === (entry?.mode === MODE.link);
    if (sameFile && sameKind && stats.ctimeMs < proof.at && !changed.has(path)) untouched.add(path);
  }

  const attributeFiles = [...tracked.keys(), ...files.keys(), ...changed].filter(isAttributes);
  const leftOut = (path: RawPath) =>
    tracked.get(path)?.skipWorktree && !files.has(path) && !changed.has(path);
  if (attributeFiles.some((path) => !untouched.has(path) && !leftOut(path))) return new Set();

  if (proof.filtersMayFail) {
    for (const path of (await attributeValues(git, 'filter', [...untouched])).keys()) untouched.delete(path);
  }
  return untouched;
}
