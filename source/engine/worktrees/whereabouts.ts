import { basename, dirname, join } from 'node:path';
import { linkedCheckout, linkedGitDir } from '../../git/admin-folder.ts';
import { currentBranch } from '../../git/refs.ts';
import { type Entry, isLive } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { type Layout, layoutOf } from '../../store/layout.ts';
import { exists, listFolder, realPath } from '../../system/files.ts';
import { prefixesOf } from '../../system/raw-path.ts';
import type { Context } from '../context.ts';
import { isRegistered } from './checkout.ts';

// A checkout that is not at its path may have been moved, and must then not be taken for deleted.

const CHECKOUT_PATH = /^(.+)\/worktrees\/([0-9a-f]{16}\/[^/]+)$/;
const MAX_NEIGHBOURS = 500;

/** The worktree's path, or its counterpart here if the state folder has moved since that was recorded. */
export function afterStateMove(layout: Layout, { path, adopted }: Entry): string {
  const [, root, rest] = CHECKOUT_PATH.exec(path) ?? [];
  if (adopted || !root || !rest || root === layout.root) return path;
  // One that is still there has only been copied, and keeps its checkouts.
  const hasMoved = realPath(root) === layout.root || !exists(layoutOf(root).registry);
  return hasMoved ? layout.worktrees(rest) : path;
}

/** Looks where git lists it, beside its old place, and around `folder`. */
export async function findMovedCheckout(context: Context, entry: Entry, folder?: string) {
  const { adminDir, path: oldPath } = entry;
  if (exists(oldPath)) return undefined;
  const taken = new Set(
    context.registry.read().worktrees.flatMap((other) => (isLive(other) ? other.path : [])),
  );
  const isIt = (path: string | undefined) => {
    // Our own half-made and discarded folders have hidden names.
    if (!path || taken.has(path) || /^\..*-[\w-]{36}$/.test(basename(path))) return false;
    try {
      return linkedGitDir(path) === adminDir;
    } catch {
      return false;
    }
  };
  if (isRegistered(entry)) {
    const neighbours = listFolder(dirname(oldPath)).slice(0, MAX_NEIGHBOURS);
    const around = folder ? prefixesOf(folder) : [];
    return [...around, ...neighbours.map((name) => join(dirname(oldPath), name))].find(isIt);
  }
  // `git worktree move` has told git. But after a prune, the admin folder may be a stranger's.
  const listed = linkedCheckout(adminDir);
  return isIt(listed) && (await currentBranch(context.git.at(adminDir))) === entry.branch
    ? listed
    : undefined;
}

export async function expectNotMoved(context: Context, entry: Entry): Promise<void> {
  const here = afterStateMove(context.layout, entry);
  const path = here === entry.path ? isLive(entry) && (await findMovedCheckout(context, entry)) : here;
  if (!path) return;
  throw new CoppiceError(
    'broken-worktree',
    `"${entry.name}" has moved to ${path}, but its record does not say so.`,
    'Run "coppice doctor --fix".',
  );
}
