import fs from 'node:fs';
import { isAbsolute, join, relative, resolve } from 'node:path';
import type { Entry } from '../../model/entry.ts';
import { hasCode, messageOf } from '../../model/errors.ts';
import { isWithin, lstat } from '../../system/files.ts';
import { fromRaw, onDisk, parentOf, prefixesOf, type RawPath, toRaw } from '../../system/raw-path.ts';
import { copyTree } from '../../system/trees.ts';
import type { Context } from '../core/context.ts';

/** Ends the name of a copy until it is whole. */
export const DRAFT = '.coppice-draft';

/** A link on the way could lead out of the worktree. */
export function mayWrite(root: string, path: RawPath, overwrite: boolean): boolean {
  const clear = prefixesOf(parentOf(path)).every(
    (folder) => lstat(onDisk(root, folder))?.isDirectory() ?? true,
  );
  const present = clear && lstat(onDisk(root, path));
  return clear && (!present || (overwrite && present.isFile()));
}

/** Copies one file or link. Whatever is at its place stays, unless its change time is still `replacing`. */
export async function copyIn(
  context: Context,
  { sourceRoot, path: root }: Entry,
  path: RawPath,
  replacing: number | undefined,
): Promise<boolean> {
  const draft = onDisk(root, path + DRAFT);
  try {
    const original = fs.lstatSync(onDisk(sourceRoot, path));
    if (original.isDirectory() || !mayWrite(root, path, true)) return false;
    for (const folder of prefixesOf(parentOf(path)).filter((prefix) => !lstat(onDisk(root, prefix)))) {
      fs.mkdirSync(onDisk(root, folder), { mode: fs.statSync(onDisk(sourceRoot, folder)).mode | 0o700 });
    }
    fs.rmSync(draft, { force: true });
    if (original.isSymbolicLink())
      fs.symlinkSync(Buffer.from(followLink(sourceRoot, path).target, 'latin1'), draft);
    else await copyTree(onDisk(sourceRoot, path), draft);
    const isFree = lstat(onDisk(root, path))?.ctimeMs === replacing;
    if (isFree) fs.renameSync(draft, onDisk(root, path));
    else fs.unlinkSync(draft);
    return isFree;
  } catch (error) {
    if (!hasCode(error, 'EACCES', 'ENOENT', 'ENAMETOOLONG')) throw error;
    context.notify('warning', `${fromRaw(path)} was not copied: ${messageOf(error)}`);
    return false;
  }
}

/**
 * Whether a link leads to somewhere in its checkout, and the `target` that a copy in another checkout needs:
 * that checkout's own file if so, and otherwise the same place.
 */
export function followLink(root: string, link: RawPath): { staysInside: boolean; target: RawPath } {
  const written = fs.readlinkSync(onDisk(root, link), 'latin1');
  const folder = join(toRaw(root), parentOf(link));
  const destination = resolve(folder, written);
  const staysInside = isWithin(toRaw(root), destination);
  if (!isAbsolute(written)) return { staysInside, target: staysInside ? written : destination };
  return { staysInside, target: staysInside ? relative(folder, destination) || '.' : written };
}
