import fs from 'node:fs';
import { join } from 'node:path';
import { hasUnpushedWork } from '../../git/history.ts';
import type { Entry } from '../../model/entry.ts';
import { exists, lstat, readText } from '../../system/files.ts';
import { fromRaw, nameOf, onDisk, parentOf, type RawPath } from '../../system/raw-path.ts';
import { walk } from '../../system/trees.ts';
import { nextFileTime } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';

/** The submodules with unpushed work. Their objects live in the worktree's admin folder, and go with it. */
export async function submodulesWithWork(
  context: Context,
  entry: Entry,
  adminDir = entry.adminDir,
): Promise<RawPath[]> {
  const modules = join(adminDir, 'modules');
  const found: RawPath[] = [];
  await walk(modules, (path) => {
    if (nameOf(path) !== 'objects' || !exists(join(modules, fromRaw(parentOf(path)), 'HEAD'))) return true;
    found.push(parentOf(path));
    return false;
  });
  const git = context.git.withoutHooks();
  const hasWork = async (name: RawPath) => {
    const gitDir = join(modules, fromRaw(name));
    if (await isAsOpened(entry, gitDir)) return false;
    // Git is never run under settings that a sandboxed agent could have written.
    return entry.confined || hasUnpushedWork(git.at(gitDir, adminDir));
  };
  const verdicts = await Promise.all(found.map(hasWork));
  return found.filter((_, index) => verdicts[index]);
}

/** `path` is the submodule's in the worktree; `at` is by the file system's clock. */
type Opening = { path: string; at: number };

const openingFile = (gitDir: string) => join(gitDir, 'coppice-opened');

/** Until something changes there, all that this submodule holds is also in the source checkout. */
export async function noteOpening(gitDir: string, path: string): Promise<void> {
  const at = await nextFileTime(gitDir);
  fs.writeFileSync(openingFile(gitDir), `${at} ${path}`);
}

function readOpening(gitDir: string): Opening | undefined {
  const [, at, path] = /^([\d.]+) (.+)$/s.exec(readText(openingFile(gitDir)) ?? '') ?? [];
  return path ? { path, at: Number(at) } : undefined;
}

async function isAsOpened(entry: Entry, gitDir: string): Promise<boolean> {
  const opening = readOpening(gitDir);
  if (!opening) return false;
  const paths = ['HEAD', 'refs', 'packed-refs', 'reftable'].map((name) => join(gitDir, name));
  // Status does not look into the submodules of a confined worktree.
  if (entry.confined) paths.push(join(entry.path, opening.path));
  for (const path of paths) if (await isModifiedSince(path, opening.at)) return false;
  return true;
}

async function isModifiedSince(root: string, time: number): Promise<boolean> {
  const isNewer = (path: RawPath) => (lstat(onDisk(root, path))?.mtimeMs ?? 0) >= time;
  let found = isNewer('');
  await walk(root, (path) => {
    found ||= isNewer(path);
    return !found;
  });
  return found;
}
