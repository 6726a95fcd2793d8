import { join } from 'node:path';
import { hasUnpushedWork } from '../../git/history.ts';
import type { Entry } from '../../model/entry.ts';
import { exists } from '../../system/files.ts';
import { fromRaw, nameOf, parentOf, type RawPath } from '../../system/raw-path.ts';
import { walk } from '../../system/trees.ts';
import type { Context } from '../context.ts';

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
  // Git is never run under settings that a sandboxed agent could have written.
  if (entry.confined) return found;
  const git = context.git.withoutHooks();
  const verdicts = await Promise.all(
    found.map((path) => hasUnpushedWork(git.at(join(modules, fromRaw(path)), adminDir))),
  );
  return found.filter((_, index) => verdicts[index]);
}
