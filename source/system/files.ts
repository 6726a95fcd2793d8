import fs, { type PathLike, type Stats } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { hasCode } from '../model/errors.ts';

export { isWithin } from '../model/paths.ts';

/** Runs a file operation for which "not there" is an answer, not a failure. */
export function unlessMissing<Result>(operation: () => Result): Result | undefined {
  try {
    return operation();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

export function lstat(path: PathLike): Stats | undefined {
  return unlessMissing(() => fs.lstatSync(path, { throwIfNoEntry: false }));
}

export const exists = (path: PathLike): boolean => lstat(path) !== undefined;

/** UTF-8, without a byte-order mark. */
export function readText(path: PathLike): string | undefined {
  return unlessMissing(() => new TextDecoder().decode(fs.readFileSync(path)));
}

const FILE_MANAGERS_OWN = new Set(['.DS_Store', '.localized', '.directory', 'Thumbs.db', 'desktop.ini']);

/** What Finder and its like write into any folder that they show. */
export const isFileManagersOwn = (name: string): boolean => FILE_MANAGERS_OWN.has(name);

/** Leaves out a file manager's own files. */
export function listFolder(path: string): string[] {
  return unlessMissing(() => fs.readdirSync(path))?.filter((name) => !isFileManagersOwn(name)) ?? [];
}

export function makePrivateFolder(path: PathLike): void {
  fs.mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** The real path of as much of `path` as exists. */
export function realPath(path: string): string {
  const absolute = resolve(path);
  return (
    unlessMissing(() => fs.realpathSync.native(absolute)) ??
    join(realPath(dirname(absolute)), basename(absolute))
  );
}

/** For a path that has not been through a shell. */
export const expandHome = (path: string, home: string) => path.replace(/^~(?=\/|$)/, () => home);

/**
 * Replaces a file whole or not at all, owner-only; it is on the disk when this returns.
 * Writers of one path must take turns.
 */
export function writeDurably(path: string, content: string | Buffer): void {
  replaceFile(path, content, { flush: true });
  flush(dirname(path));
}

/** Readers never see half a file, though a power cut may lose it. */
export function replaceFile(path: string, content: string | Buffer, options = { flush: false }): void {
  const draft = `${path}.draft`;
  makePrivateFolder(dirname(path));
  try {
    fs.writeFileSync(draft, content, { mode: 0o600 });
    if (options.flush) flush(draft);
    fs.renameSync(draft, path);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw error;
  }
}

export function flush(path: PathLike): void {
  const descriptor = fs.openSync(path, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

export function isExecutable(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.X_OK);
    return fs.statSync(path).isFile();
  } catch {
    return false;
  }
}
