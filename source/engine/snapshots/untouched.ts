import type { Stats } from 'node:fs';
import type { GitConfig } from '../../git/config.ts';
import { attributeValues, conversionDigest, filterDrivers } from '../../git/conversion.ts';
import type { Git } from '../../git/git.ts';
import { countUnshared } from '../../git/history.ts';
import { type IndexEntry, MODE } from '../../git/index-file.ts';
import { diffTrees } from '../../git/objects.ts';
import type { Baseline } from '../../store/checkout-notes.ts';
import { nameOf, type RawPath } from '../../system/raw-path.ts';

type Evidence = {
  baseline: Baseline | undefined;
  config: GitConfig;
  commonDir: string;
  tracked: ReadonlyMap<RawPath, IndexEntry>;
  indexTree: string;
  files: ReadonlyMap<RawPath, Stats>;
};

/**
 * The files that another checkout is sure to write again byte for byte, and that need not be read.
 * A file's change time cannot be set back, so this trusts neither git's flags nor modification times.
 */
export async function findUntouched(git: Git, evidence: Evidence): Promise<Set<RawPath>> {
  const { baseline, config, tracked, files } = evidence;
  const untouched = new Set<RawPath>();
  if (baseline?.conversion !== conversionDigest(config, evidence.commonDir)) return untouched;
  // The commit of the checkout may since have been collected.
  const changes = await diffTrees(git, baseline.commit, evidence.indexTree).catch(() => undefined);
  if (!changes) return untouched;

  const changed = new Set(changes.map(({ path }) => path));
  for (const [path, stats] of files) {
    // Renaming a folder leaves its files' change times alone, but not which inode is at which path.
    const entry = tracked.get(path);
    const sameFile = entry?.inode === stats.ino % 2 ** 32 && !entry.intentToAdd;
    // With core.symlinks off, git writes a link as a plain file.
    const sameKind = stats.isSymbolicLink() === (tracked.get(path)?.mode === MODE.link);
    if (sameFile && sameKind && stats.ctimeMs < baseline.at && !changed.has(path)) untouched.add(path);
  }

  const isAttributes = (path: RawPath) =>
    path.endsWith('.gitattributes') && nameOf(path) === '.gitattributes';
  const attributeFiles = [...tracked.keys(), ...files.keys(), ...changed].filter(isAttributes);
  const leftOut = (path: RawPath) =>
    tracked.get(path)?.skipWorktree && !files.has(path) && !changed.has(path);
  if (attributeFiles.some((path) => !untouched.has(path) && !leftOut(path))) return new Set();

  // A filter such as LFS fetches content from elsewhere, and only pushed content is sure to stay there.
  if (
    filterDrivers(config).size > 0 &&
    attributeFiles.length > 0 &&
    (await countUnshared(git, [baseline.commit])) > 0
  ) {
    for (const path of (await attributeValues(git, 'filter', [...untouched])).keys()) untouched.delete(path);
  }
  return untouched;
}
