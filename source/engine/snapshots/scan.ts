import fs, { type Dirent, type Stats } from 'node:fs';
import { CoppiceError, hasCode } from '../../model/errors.ts';
import { unlessMissing } from '../../system/files.ts';
import { pace } from '../../system/pace.ts';
import { childOf, foldersOf, fromRaw, nameOf, onDisk, type RawPath } from '../../system/raw-path.ts';
import { readFolder } from '../../system/trees.ts';
import type { CacheTest } from '../checkout/caches.ts';

/** Everything in a checkout, by what can be done with it. Git is not asked: it overlooks too much. */
export type Scan = {
  /** Files and links that git tracks or would add. */
  files: Map<RawPath, Stats>;
  /** All else, as few whole folders as possible. */
  others: { path: RawPath; size: number; folderMode?: number }[];
  /** The folders that were taken apart, with their modes. */
  folders: Map<RawPath, number>;
  caches: RawPath[];
  /** Folders with a `.git` file: submodules and nested worktrees. */
  linked: RawPath[];
  /** How many of the files to skip were there. */
  skipped: number;
};

export type FolderItem = Pick<Dirent, 'name' | 'isDirectory' | 'isFile'>;

/** What an earlier walk has found out. */
export type Shortcuts = {
  toSkip: ReadonlySet<RawPath>;
  /** Folders that need not be opened, with the items in them that still need a look. */
  listed: ReadonlyMap<RawPath, FolderItem[]>;
  withoutRepository: ReadonlySet<RawPath>;
};

type Rules = Shortcuts & {
  knownToGit: readonly RawPath[];
  isCache: CacheTest;
  /** Kept even inside a cache. */
  precious: ReadonlySet<RawPath>;
  /** Whether the root's `.git` is only the link to our admin folder. */
  hasOwnLink: boolean;
  signal?: AbortSignal;
};

export const emptyScan = (): Scan => ({
  files: new Map(),
  others: [],
  folders: new Map(),
  caches: [],
  linked: [],
  skipped: 0,
});

export async function scanCheckout(root: string, rules: Rules): Promise<Scan> {
  const scan = emptyScan();
  const occupied = foldersOf(rules.knownToGit);
  const holdingPrecious = foldersOf(rules.precious);
  // Keying the scan by the index's own strings makes every later look-up a comparison of pointers.
  const known = new Map<RawPath, RawPath>();
  for (const path of rules.knownToGit) known.set(path, path);
  const statsOf = (path: RawPath) => readable(path, () => fs.lstatSync(onDisk(root, path)));
  const list = async (folder: RawPath) => {
    await pace();
    rules.signal?.throwIfAborted();
    return rules.listed.get(folder) ?? readable(folder, () => readFolder(root, folder)) ?? [];
  };

  const visitFile = (path: RawPath) => {
    const stats = statsOf(path);
    if (!stats) return;
    const key = known.get(path);
    if (key && (stats.isFile() || stats.isSymbolicLink())) scan.files.set(key, stats);
    else scan.others.push({ path, size: stats.size });
  };

  const visitFolder = async (folder: RawPath, items: FolderItem[], inRepository: boolean): Promise<void> => {
    const ours = occupied.has(folder);
    const nested = !ours && (inRepository || nameOf(folder) === '.git' || holdsRepository(items));
    if (!ours && !nested && items.length > 0 && rules.isCache(folder, items)) {
      scan.caches.push(folder);
      return searchCache(folder, items);
    }
    const before = { others: scan.others.length, caches: scan.caches.length };
    for (const item of items) {
      const path = childOf(folder, item.name);
      if (item.isDirectory()) await visitFolder(path, await list(path), nested);
      else if (rules.toSkip.has(path)) scan.skipped++;
      else if (path !== '.git' || !rules.hasOwnLink) visitFile(path);
      if (folder && item.name === '.git' && item.isFile()) scan.linked.push(folder);
    }
    const mode = statsOf(folder)?.mode;
    if (mode === undefined) return;
    if (ours || scan.caches.length > before.caches) {
      scan.folders.set(folder, mode);
    } else {
      const size = scan.others.splice(before.others).reduce((sum, other) => sum + other.size, 0);
      scan.others.push({ path: folder, size, folderMode: mode });
    }
  };

  // An editable install can put a whole repository, with its own unpushed work, inside a cache.
  const searchCache = async (folder: RawPath, items: FolderItem[]): Promise<void> => {
    if (rules.withoutRepository.has(folder) && !holdingPrecious.has(folder)) return;
    for (const item of items) {
      const path = childOf(folder, item.name);
      if (item.isDirectory()) {
        const inside = await list(path);
        await (holdsRepository(inside) ? visitFolder(path, inside, true) : searchCache(path, inside));
      } else if (rules.precious.size > 0 && rules.precious.has(path)) {
        visitFile(path);
      }
    }
  };

  await visitFolder('', await list(''), false);
  return scan;
}

const holdsRepository = (items: readonly FolderItem[]) => items.some(({ name }) => name === '.git');

export function readable<Result>(path: RawPath, read: () => Result): Result | undefined {
  try {
    return unlessMissing(read);
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** The system's own message would name the folder by where it has been moved aside. */
export function unreadable(path: RawPath, error: unknown): unknown {
  if (!hasCode(error, 'EACCES', 'EPERM')) return error;
  return new CoppiceError('snapshot-failed', `${fromRaw(path) || '.'} cannot be read: permission denied`);
}
