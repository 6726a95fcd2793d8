import { isAttributes } from '../../git/conversion.ts';
import { type IndexEntry, MODE } from '../../git/index-file.ts';
import type { Baseline } from '../../store/checkout-notes.ts';
import { changedSince } from '../../system/changed-since.ts';
import { parentOf, type RawPath } from '../../system/raw-path.ts';
import { WELL_KNOWN_CACHES } from '../checkout/caches.ts';
import { usualMode } from './modes.ts';

// Most of a big checkout is untouched, and Node is slow to look at it file by file. `find` does that instead.

/** What is newer than the checkout or has an unusual mode. */
export async function findTouched(
  folder: string,
  { baseline, umask, scratch }: { baseline: Baseline; umask: number; scratch: string },
): Promise<Set<RawPath> | undefined> {
  const options = { skipping: [...WELL_KNOWN_CACHES], scratch, usualMode: usualMode(MODE.file, umask) };
  const recent = await changedSince(folder, baseline.at, options).catch(() => undefined);
  return recent?.isComplete ? new Set(recent.paths) : undefined;
}

/** Gives a test of whether `find` has looked at an entry's file and found nothing to report. */
export function knownUntouched(touched: ReadonlySet<RawPath> | undefined) {
  return (entry: IndexEntry): boolean => {
    const { path } = entry;
    // Attributes bear on other files too, so they always get a look.
    return touched?.has(path) === false && isOrdinary(entry) && !isInCache(path) && !isAttributes(path);
  };
}

/** Of the files that need no look, in the index's order, all but one in each folder, which stands for its folder. */
export function chooseSkipped(entries: readonly IndexEntry[]): Set<RawPath> {
  const skipped = new Set<RawPath>();
  let folder: RawPath | undefined;
  for (const { path } of entries) {
    if (parentOf(path) === folder) skipped.add(path);
    else folder = parentOf(path);
  }
  return skipped;
}

const isOrdinary = ({ mode, assumeUnchanged, skipWorktree }: IndexEntry) =>
  mode === MODE.file && !assumeUnchanged && !skipWorktree;

const isInCache = (path: RawPath) => WELL_KNOWN_CACHES.has(path.slice(0, path.indexOf('/')));
