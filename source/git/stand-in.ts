import fs from 'node:fs';
import { join } from 'node:path';
import { listFolder, lstat, unlessMissing } from '../system/files.ts';
import { onDisk } from '../system/raw-path.ts';
import { copyTree, makeFolderWritable, walk } from '../system/trees.ts';

// A stand-in is a copy of a worktree's admin folder with a repository of its own inside, which has copies of the
// refs and borrows the objects. Git can do anything there without writing to the real repository.

type Real = { commonDir: string; adminDir: string };

const COMMON = 'common';
/** Loose refs come before packed ones, so that a `git pack-refs` in between loses none. */
const REFS = ['HEAD', 'refs', 'packed-refs', 'reftable', 'shallow'];
const WRITTEN = ['logs', 'objects', 'lfs'];
/** What in an admin folder is the state of the work, as opposed to its links, settings and lock. */
const WORK_STATE =
  /^([A-Z_]+|index|sharedindex\.[0-9a-f]+|logs|refs|reftable|info|rebase-merge|rebase-apply|sequencer)$/;

export const commonDirOf = (standIn: string) => join(standIn, COMMON);

export async function makeStandIn(standIn: string, real: Real): Promise<void> {
  const common = commonDirOf(standIn);
  fs.mkdirSync(join(common, 'objects/pack'), { recursive: true });
  for (const name of [...REFS, 'info']) await copyLive(join(real.commonDir, name), join(common, name));
  for (const name of [...workStateIn(real.adminDir), 'config.worktree', 'gitdir'])
    await copyLive(join(real.adminDir, name), join(standIn, name));
  fs.symlinkSync(join(real.commonDir, 'hooks'), join(common, 'hooks'));
  link(standIn, real);
  // Git writes its config halfway through a switch to a remote branch, and would stop there.
  remove(join(common, 'config'));
  await copyLive(join(real.commonDir, 'config'), join(common, 'config'));
}

/**
 * Deletes all but plain refs, objects and work state, so that git can read a stand-in that an untrusted
 * program has written. Nothing may still be writing there.
 */
export async function cleanStandIn(standIn: string, real: Real): Promise<void> {
  const common = commonDirOf(standIn);
  makeFolderWritable(standIn);
  await walk(standIn, (path, item) => {
    if (item.isDirectory()) makeFolderWritable(onDisk(standIn, path));
    else if (item.isFile() && !path.endsWith('.lock')) fs.chmodSync(onDisk(standIn, path), 0o644);
    else fs.unlinkSync(onDisk(standIn, path));
  });
  keepOnly(standIn, (name) => name === COMMON || WORK_STATE.test(name));
  keepOnly(common, (name) => [...REFS, ...WRITTEN].includes(name));
  link(standIn, real);
}

/** Makes the real index, logs and paused operation those of a cleaned stand-in. `HEAD` is left to the caller. */
export async function copyWorkStateBack(standIn: string, { adminDir }: Real): Promise<void> {
  const names = new Set([...workStateIn(standIn), ...workStateIn(adminDir)]);
  names.delete('HEAD');
  for (const name of names) {
    const [from, to, draft] = [join(standIn, name), join(adminDir, name), join(adminDir, 'work.draft')];
    const stats = lstat(from);
    remove(draft);
    if (stats) await copyTree(from, draft, { flush: true });
    if (!stats?.isFile() || lstat(to)?.isDirectory()) remove(to);
    if (stats) fs.renameSync(draft, to);
  }
}

export function stopBorrowing(standIn: string): void {
  remove(join(commonDirOf(standIn), 'objects/info'));
}

function link(standIn: string, { commonDir }: Real): void {
  const common = commonDirOf(standIn);
  fs.writeFileSync(join(standIn, 'commondir'), `${COMMON}\n`);
  fs.symlinkSync(join(commonDir, 'config'), join(common, 'config'));
  stopBorrowing(standIn);
  fs.mkdirSync(join(common, 'objects/info'), { recursive: true });
  // Git LFS also looks for its objects beside an alternate.
  fs.writeFileSync(join(common, 'objects/info/alternates'), `${join(commonDir, 'objects')}\n`);
}

/** Copies from a repository that others are using, where any file may vanish. */
async function copyLive(from: string, to: string): Promise<void> {
  const copyFile = (source: fs.PathLike, copy: fs.PathLike) =>
    unlessMissing(() => {
      const stats = fs.statSync(source);
      if (!stats.isFile()) return;
      fs.copyFileSync(source, copy);
      // Git trusts an index only for files that are older than it.
      fs.utimesSync(copy, stats.atime, stats.mtime);
    });
  if (!unlessMissing(() => fs.statSync(from))?.isDirectory()) return copyFile(from, to);
  fs.mkdirSync(to);
  await walk(from, (path, item) => {
    if (item.isDirectory()) fs.mkdirSync(onDisk(to, path));
    else if (!path.endsWith('.lock')) copyFile(onDisk(from, path), onDisk(to, path));
  });
}

function keepOnly(folder: string, isWanted: (name: string) => boolean): void {
  for (const name of fs.readdirSync(folder, 'latin1')) if (!isWanted(name)) remove(onDisk(folder, name));
}

const workStateIn = (folder: string) => listFolder(folder).filter((name) => WORK_STATE.test(name));
const remove = (path: fs.PathLike) => fs.rmSync(path, { recursive: true, force: true });
