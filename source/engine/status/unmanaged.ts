import { adminDirsOf, linkedCheckout } from '../../git/admin-folder.ts';
import { findRepository } from '../../git/repository.ts';
import { listWorktrees } from '../../git/worktrees.ts';
import type { Entry } from '../../model/entry.ts';
import type { UnmanagedWorktree } from '../../model/worktree.ts';
import { isWithin } from '../../system/files.ts';
import type { Context } from '../core/context.ts';
import { presentEntries } from '../core/reserve.ts';

/** The linked worktrees that Coppice has no record of, in the repositories of `entries` and of `folder`. */
export async function listUnmanaged(context: Context, entries: readonly Entry[], folder?: string) {
  // A caller without admin may not have us look into a folder of its choice.
  const nearby =
    context.trusted && folder && (await findRepository(context.git, folder).catch(() => undefined));
  const repositories = [
    ...entries,
    ...(nearby ? [{ commonDir: nearby.commonDir, repoRoot: nearby.root }] : []),
  ];
  const managed = new Set(presentEntries(context).map(({ path }) => path));
  const isForeign = (path: string | undefined) =>
    path !== undefined &&
    !managed.has(path) &&
    ![context.layout.spares(), context.layout.scratch()].some((ours) => isWithin(ours, path));
  const found: UnmanagedWorktree[] = [];
  for (const [commonDir, repoRoot] of new Map(
    repositories.map((entry) => [entry.commonDir, entry.repoRoot]),
  )) {
    if (!adminDirsOf(commonDir).map(linkedCheckout).some(isForeign)) continue;
    const [, ...linked] = await listWorktrees(context.git.at(commonDir)).catch(() => []);
    found.push(
      ...linked.filter(({ path }) => isForeign(path)).map(({ path, branch }) => ({ path, repoRoot, branch })),
    );
  }
  return found;
}
