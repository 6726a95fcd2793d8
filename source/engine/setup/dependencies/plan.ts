import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { basename, dirname, join, normalize } from 'node:path';
import { loadProjectFile } from '../../../store/project-file.ts';
import { exists, listFolder, lstat, unlessMissing } from '../../../system/files.ts';
import { prefixesOf } from '../../../system/raw-path.ts';
import { LOCKFILES } from '../project/lockfiles.ts';

/** What `[dependencies]` asks for. Paths are within the checkout. */
export type Plan = { sourceRoot: string; folders: string[]; keyFiles: string[] };

/** Tools keep these in node_modules. They change at every run, and name the checkout that they were made in. */
const TOOL_CACHES = new Set(['.cache', '.vite', '.vite-temp', '.vitest', '.tmp']);

export async function readPlan(sourceRoot: string): Promise<Plan | undefined> {
  const { folders = [], key_files } = (await loadProjectFile(sourceRoot)).dependencies ?? {};
  if (folders.length === 0) return undefined;
  const all = tidy(folders);
  const outermost = all.filter((folder) => !all.some((other) => folder.startsWith(`${other}/`)));
  const places = outermost.flatMap((folder) => ['.', ...prefixesOf(folder).slice(0, -1)]);
  const lockfiles = places.flatMap((place) => LOCKFILES.map((name) => join(place, name)));
  // A misspelt name is absent from every checkout, so by itself it would make them all look alike.
  const isMisspelt = key_files?.some((path) => !exists(join(sourceRoot, path)));
  const keyFiles = [...(key_files ?? []), ...(!key_files || isMisspelt ? lockfiles : [])];
  return { sourceRoot, folders: outermost, keyFiles: tidy(keyFiles) };
}

const tidy = (paths: string[]) => [...new Set(paths.map((path) => normalize(path).replace(/\/$/, '')))];

/** Equal in two checkouts when each key file, or all in a key folder, is the same or is absent from both. */
export function keyOf(root: string, { keyFiles }: Plan): string {
  const hash = createHash('sha256');
  for (const path of keyFilesIn(root, keyFiles)) {
    const bytes = fs.readFileSync(join(root, path));
    hash.update(`${path}\0${bytes.length}\0`).update(bytes);
  }
  return hash.digest('hex');
}

export function keyFilesIn(root: string, paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    if (!lstat(join(root, path))?.isDirectory())
      return unlessMissing(() => fs.statSync(join(root, path)))?.isFile() ? path : [];
    const inside = listFolder(join(root, path)).map((name) => join(path, name));
    return keyFilesIn(root, inside.sort());
  });
}

/** A link on the way could lead out of the checkout. */
export const isOwnFolder = (root: string, folder: string) =>
  folder === '.' || prefixesOf(folder).every((step) => lstat(join(root, step))?.isDirectory());

export const isVirtualenv = (root: string, folder: string) => exists(join(root, folder, 'pyvenv.cfg'));

export const toolCachesOf = (folder: string) => (basename(folder) === 'node_modules' ? [...TOOL_CACHES] : []);

/** The names in a dependency folder that a copy of it holds. */
export function itemsOf(root: string, folder: string): string[] {
  const caches = toolCachesOf(folder);
  return listFolder(join(root, folder)).filter((name) => !caches.includes(name));
}

/** A workspace's package has a node_modules only for what could not be shared. */
export function mayBeAbsent(
  { sourceRoot, keyFiles }: Plan,
  folder: string,
  present: readonly string[],
): boolean {
  const isAbove = (other: string) =>
    basename(other) === 'node_modules' &&
    (other === 'node_modules' || folder.startsWith(`${dirname(other)}/`));
  const hasOwnKey = keyFilesIn(sourceRoot, keyFiles).some((file) => dirname(file) === dirname(folder));
  return (
    !exists(join(sourceRoot, folder)) &&
    basename(folder) === 'node_modules' &&
    !hasOwnKey &&
    present.some(isAbove)
  );
}
