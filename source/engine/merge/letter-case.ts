import { exists } from '../../system/files.ts';
import {
  childOf,
  foldersOf,
  fromRaw,
  nameOf,
  onDisk,
  parentOf,
  type RawPath,
} from '../../system/raw-path.ts';
import { readFolder } from '../../system/trees.ts';

// On macOS, names that differ only in case or in how an accent is encoded are one file.

const folded = (path: RawPath) => fromRaw(path).normalize().toLowerCase();

/** A test of whether a file under `root` is one of `paths`, by that name or by another spelling. */
export function namesOneOf(root: string, paths: readonly RawPath[]): (path: RawPath) => boolean {
  const exact = new Set(paths);
  const byFolded = new Map(paths.map((path) => [folded(path), path]));
  const listings = new Map<RawPath, Set<RawPath>>();
  const isListed = (path: RawPath) => {
    const folder = parentOf(path);
    const names = listings.get(folder) ?? new Set(readFolder(root, folder).map(({ name }) => name));
    listings.set(folder, names);
    return names.has(nameOf(path));
  };
  // Where case matters, two files that are spelled apart are listed apart at some level.
  const areOne = (one: RawPath, other: RawPath): boolean =>
    one === other ||
    (areOne(parentOf(one), parentOf(other)) &&
      (nameOf(one) === nameOf(other) || !isListed(one) || !isListed(other)));
  return (path) => {
    if (exact.has(path)) return true;
    const other = byFolded.get(folded(path));
    return other !== undefined && exists(onDisk(root, other)) && areOne(path, other);
  };
}

/** Spells the folders of a new file as those of the `tracked` files are spelled. */
export function inTrackedFolders(tracked: Iterable<RawPath>): (path: RawPath) => RawPath {
  const exact = foldersOf(tracked);
  const byFolded = new Map([...exact].map((folder) => [folded(folder), folder]));
  const spell = (folder: RawPath): RawPath =>
    exact.has(folder) ? folder : (byFolded.get(folded(folder)) ?? respell(folder));
  const respell = (path: RawPath) => childOf(spell(parentOf(path)), nameOf(path));
  return respell;
}
