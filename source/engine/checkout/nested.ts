import { join } from 'node:path';
import { linkedGitDir } from '../../git/admin-folder.ts';
import { hasUnpushedWork } from '../../git/history.ts';
import { type Entry, isLive } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { exists, isWithin } from '../../system/files.ts';
import { fromRaw, nameOf, parentOf, type RawPath } from '../../system/raw-path.ts';
import { walk } from '../../system/trees.ts';
import type { Context } from '../core/context.ts';

// Under an ignored folder, a checkout inside a worktree shows in no status.

/** The repositories under `root` that may have unpushed commits, and other repositories' worktrees there. */
export async function findNestedWork(context: Context, entry: Entry, root = entry.path) {
  const repositories: RawPath[] = [];
  const worktrees: RawPath[] = [];
  await walk(root, (path, item) => {
    if (nameOf(path) !== '.git') return true;
    if (path !== '.git') (item.isDirectory() ? repositories : worktrees).push(parentOf(path));
    return false;
  });
  const unpushed: RawPath[] = [];
  for (const path of repositories) {
    if (await mayHoldCommits(context, entry, join(root, fromRaw(path)))) unpushed.push(path);
  }
  return {
    repositories: unpushed,
    worktrees: worktrees.filter((path) => isWorktree(join(root, fromRaw(path)))),
  };
}

async function mayHoldCommits({ git }: Context, entry: Entry, folder: string): Promise<boolean> {
  if (!exists(join(folder, '.git/HEAD'))) return false;
  // Git is never run under settings that a sandboxed agent could have written.
  if (entry.confined) return true;
  return hasUnpushedWork(git.withoutHooks().at(join(folder, '.git'), folder)).catch(() => true);
}

/** A submodule has a `.git` file too, and some package caches leave an empty one. */
function isWorktree(folder: string): boolean {
  const gitDir = linkedGitDir(folder);
  return gitDir !== undefined && exists(join(gitDir, 'commondir'));
}

/** An adopted worktree would go into the snapshot of the one around it, with its record still live. */
export function expectNoneManagedInside({ registry }: Context, entry: Entry): void {
  const inner = registry
    .read()
    .worktrees.find((other) => other.id !== entry.id && isLive(other) && isWithin(entry.path, other.path));
  if (!inner) return;
  throw new CoppiceError(
    'refused',
    `The worktree "${inner.name}" is inside "${entry.name}".`,
    `Remove that one first: coppice remove ${inner.id}`,
  );
}
