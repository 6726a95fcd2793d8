/**
 * A relative path with one character for each of its bytes (Latin-1). File names need not be valid UTF-8,
 * and unlike a Buffer this can be a Map key and survives JSON.
 */
export type RawPath = string;

export const toRaw = (text: string): RawPath => Buffer.from(text).toString('latin1');
export const fromRaw = (path: RawPath): string => Buffer.from(path, 'latin1').toString();

/** What to hand to `fs` for `path` under `root`. */
export function onDisk(root: string, path: RawPath): string | Buffer {
  if (!/[\x80-\xff]/.test(path)) return path ? `${root}/${path}` : root;
  return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);
}

export const childOf = (folder: RawPath, name: RawPath): RawPath => (folder ? `${folder}/${name}` : name);
export const parentOf = (path: RawPath): RawPath => path.slice(0, Math.max(0, path.lastIndexOf('/')));
export const nameOf = (path: RawPath): RawPath => path.slice(path.lastIndexOf('/') + 1);

/** From the outermost folder down to `path` itself. */
export function prefixesOf(path: RawPath): RawPath[] {
  return path ? [...prefixesOf(parentOf(path)), path] : [];
}

/** Every folder that leads to one of `paths`, the root ('') included. */
export function foldersOf(paths: Iterable<RawPath>): Set<RawPath> {
  const folders = new Set(['']);
  let last = '';
  for (const path of paths) {
    // Sorted paths come a folder at a time.
    if (path.lastIndexOf('/') === last.length && path.startsWith(last)) continue;
    last = parentOf(path);
    for (let folder = parentOf(path); !folders.has(folder); folder = parentOf(folder)) folders.add(folder);
  }
  return folders;
}

export function splitAtNul(output: Buffer): RawPath[] {
  return output.toString('latin1').split('\0').slice(0, -1);
}

export function joinWithNul(items: readonly RawPath[]): Buffer {
  return Buffer.from(items.map((item) => `${item}\0`).join(''), 'latin1');
}

/** A test for being one of `paths`, or inside one. */
export function withinAny(paths: readonly RawPath[]): (path: RawPath) => boolean {
  const listed = new Set(paths);
  const isWithin = (path: RawPath): boolean => path !== '' && (listed.has(path) || isWithin(parentOf(path)));
  return (path) => listed.size > 0 && isWithin(path);
}
