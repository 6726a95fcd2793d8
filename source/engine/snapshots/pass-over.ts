import { isAttributes } from '../../git/conversion.ts';
import { type IndexEntry, MODE } from '../../git/index-file.ts';
import type { Baseline } from '../../store/checkout-notes.ts';
import { changedSince } from '../../system/changed-since.ts';
import { parentOf, type RawPath } from '../../system/raw-path.ts';
import { WELL_KNOWN_CACHES } from '../worktrees/caches.ts';
import { usualMode } from './modes.ts';
import type { CheckoutProof } from './untouched.ts';

// Most of a big checkout is untouched, and Node is slow to find that out file by file. Here `find` and git
// apply the same rule as untouched.ts, so that the snapshot need only look at the rest.

/** What is newer than the checkout or has an unusual mode. */
export async function findSuspects(
  folder: string,
  { baseline, umask, scratch }: { baseline: Baseline; umask: number; scratch: string },
): Promise<Set<RawPath> | undefined> {
  const options = { skipping: [...WELL_KNOWN_CACHES], scratch, usualMode: usualMode(MODE.file, umask) };
  const recent = await changedSince(folder, baseline.at, options).catch(() => undefined);
  return recent?.isComplete ? new Set(recent.paths) : undefined;
}

/** The tracked files that need no look. One in each folder is left to stand for its folder. */
export function choosePassedOver(
  { index, untracked }: { index: readonly IndexEntry[]; untracked: readonly RawPath[] },
  suspects: ReadonlySet<RawPath> | undefined,
  proof: CheckoutProof | undefined,
): Set<RawPath> {
  const passedOver = new Set<RawPath>();
  if (!suspects || !proof || proof.doubtedFilters || [...untracked, ...proof.changed].some(isAttributes))
    return passedOver;
  let folder: RawPath | undefined;
  let wasSearched = false;
  for (const entry of index) {
    const { path } = entry;
    const isSure =
      isOrdinary(entry) && !suspects.has(path) && !proof.changed.has(path) && !proof.replaced.has(path);
    if (isAttributes(path)) {
      if (!isSure || isInCache(path)) return new Set();
    } else if (isSure && parentOf(path) !== folder) {
      folder = parentOf(path);
      wasSearched = !isInCache(path);
    } else if (isSure && wasSearched) {
      passedOver.add(path);
    }
  }
  return passedOver;
}

const isOrdinary = ({ mode, stage, assumeUnchanged, skipWorktree, intentToAdd }: IndexEntry) =>
  mode === MODE.file && stage === 0 && !assumeUnchanged && !skipWorktree && !intentToAdd;

const isInCache = (path: RawPath) => WELL_KNOWN_CACHES.has(path.slice(0, path.indexOf('/')));
