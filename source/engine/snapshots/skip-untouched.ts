import { isAttributes } from '../../git/conversion.ts';
import { type IndexEntry, MODE } from '../../git/index-file.ts';
import type { Baseline } from '../../store/checkout-notes.ts';
import { lstat } from '../../system/files.ts';
import { listTree, type TreeListing } from '../../system/list-tree.ts';
import { nameOf, onDisk, parentOf, type RawPath } from '../../system/raw-path.ts';
import { WELL_KNOWN_CACHES } from '../checkout/caches.ts';
import { usualMode } from './modes.ts';
import type { FolderItem, Shortcuts } from './scan.ts';

// Most of a big checkout is untouched, and Node is slow to look at it file by file. `find` walks it
// instead, and Node opens only the folders in which that shows something.

export function listCheckout(
  folder: string,
  { baseline, umask, scratch }: { baseline: Baseline; umask: number; scratch: string },
): Promise<TreeListing | undefined> {
  const searchOnly = [...WELL_KNOWN_CACHES].filter((name) => lstat(onDisk(folder, name))?.isDirectory());
  const options = { since: baseline.at, usualMode: usualMode(MODE.file, umask), searchOnly, scratch };
  return listTree(folder, options).catch(() => undefined);
}

/** Gives a test of whether `find` has looked at an entry's file and found nothing to report. */
export function knownUntouched(listing: TreeListing | undefined) {
  return (entry: IndexEntry): boolean => {
    const { path } = entry;
    // Attributes bear on other files too, so they always get a look.
    return (
      listing?.touched.has(path) === false && isOrdinary(entry) && !isInCache(path) && !isAttributes(path)
    );
  };
}

/** Splits the index into what the scan must see and what it may skip. One file stands for each folder. */
export function chooseLooks(
  index: readonly IndexEntry[],
  listing: TreeListing | undefined,
  needsNoLook: (entry: IndexEntry) => boolean,
): { toSee: IndexEntry[]; shortcuts: Shortcuts } {
  const toSee: IndexEntry[] = [];
  const untouchedIn = new Map<RawPath, RawPath[]>();
  for (const entry of index) {
    if (!needsNoLook(entry)) {
      toSee.push(entry);
      continue;
    }
    const folder = parentOf(entry.path);
    if (untouchedIn.get(folder)?.push(entry.path)) continue;
    untouchedIn.set(folder, [entry.path]);
    toSee.push(entry);
  }

  const toSkip = new Set<RawPath>();
  const listed = new Map<RawPath, FolderItem[]>();
  for (const [folder, paths] of untouchedIn) {
    const [first = '', ...others] = paths;
    const onDiskThere = listing?.folders.get(folder);
    if (onDiskThere && areSame(onDiskThere.files.sort(), paths))
      listed.set(folder, [
        item(nameOf(first), false),
        ...onDiskThere.folders.map((name) => item(name, true)),
      ]);
    else for (const path of others) toSkip.add(path);
  }
  return { toSee, shortcuts: { toSkip, listed, withoutRepository: cachesWithoutRepository(listing) } };
}

/** Inside a cache, nothing but `.git` is listed. */
function cachesWithoutRepository(listing: TreeListing | undefined): Set<RawPath> {
  const caches = new Set(listing?.folders.get('')?.folders.filter((name) => WELL_KNOWN_CACHES.has(name)));
  for (const folder of listing?.folders.keys() ?? []) caches.delete(folder.split('/', 1)[0] ?? '');
  return caches;
}

const item = (name: string, isFolder: boolean): FolderItem => ({
  name,
  isDirectory: () => isFolder,
  isFile: () => !isFolder,
});

const areSame = (a: readonly RawPath[], b: readonly RawPath[]) =>
  a.length === b.length && a.every((path, at) => path === b[at]);

const isOrdinary = ({ mode, assumeUnchanged, skipWorktree }: IndexEntry) =>
  mode === MODE.file && !assumeUnchanged && !skipWorktree;

const isInCache = (path: RawPath) => WELL_KNOWN_CACHES.has(path.slice(0, path.indexOf('/')));
