import { isAbsolute, normalize } from 'node:path';
import { lstat } from '../../system/files.ts';
import { onDisk, prefixesOf, type RawPath, toRaw } from '../../system/raw-path.ts';
import type { Context } from '../core/context.ts';

const MAX_BYTES = 1024 * 1024;

/** Those of an agent's `worktree_copy_files` that are safe to copy. */
export function allowedCopyFiles(context: Context, sourceRoot: string, listed: readonly string[]): RawPath[] {
  return listed.flatMap((given) => {
    const path = toRaw(normalize(given));
    const objection = objectionTo(sourceRoot, path);
    if (objection) context.notify('warning', `worktree_copy_files: skipped ${given}, which ${objection}.`);
    return objection ? [] : [path];
  });
}

function objectionTo(sourceRoot: string, path: RawPath): string | undefined {
  const segments = path.split('/');
  if (isAbsolute(path) || segments.includes('..')) return 'leaves the repository';
  if (segments.includes('.git')) return 'belongs to git';
  const steps = prefixesOf(path).map((prefix) => lstat(onDisk(sourceRoot, prefix)));
  if (steps.some((stats) => stats?.isSymbolicLink())) return 'is a symlink or lies behind one';
  const stats = steps.at(-1);
  if (!stats) return 'does not exist';
  if (!stats.isFile()) return 'is not a file';
  return stats.size > MAX_BYTES ? 'is over 1 MiB' : undefined;
}
