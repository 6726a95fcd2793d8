import { basename, dirname, join } from 'node:path';
import { linkedCheckout, linkedGitDir } from '../../git/admin-folder.ts';
import { readReflog } from '../../git/reflog.ts';
import { currentBranch, HEADS } from '../../git/refs.ts';
import { type Entry, isLive } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { type Layout, layoutOf } from '../../store/layout.ts';
import { listFolder, lstat, readText, realPath } from '../../system/files.ts';
import { prefixesOf } from '../../system/raw-path.ts';
import { signedId } from '../branches/own-branch.ts';
import { isRegistered } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { holdsOnlyLeftovers } from './leftovers.ts';

// A checkout that is not at its path may have been moved, and must then not be taken for deleted.

const CHECKOUT_PATH = /^(.+)\/worktrees\/([0-9a-f]{16}\/[^/]+)$/;
const MAX_NEIGHBOURS = 500;
const FILE_CLOCK_SLACK_MS = 2000;

/** The worktree's path, or its counterpart here if the state folder has moved since that was recorded. */
export function afterStateMove(layout: Layout, { id, path, adminDir, adopted }: Entry): string {
  const [, root, rest] = CHECKOUT_PATH.exec(path) ?? [];
  if (adopted || !root || !rest || root === layout.root) return path;
  // One that still has this record or checkout has only been copied.
  const isInUse = () => readText(layoutOf(root).registry)?.includes(id) || linkedGitDir(path) === adminDir;
  const hasMoved = realPath(root) === layout.root || !isInUse();
  return hasMoved ? layout.worktrees(rest) : path;
}

/** Looks where git lists it, beside its old place, and around `folder`. */
export async function findMovedCheckout(context: Context, entry: Entry, folder?: string) {
  const { adminDir, path: oldPath } = entry;
  if (!(await holdsOnlyLeftovers(context, entry))) return undefined;
  const taken = new Set(
    context.registry.read().worktrees.flatMap((other) => (isLive(other) ? other.path : [])),
  );
  const isIt = (path: string | undefined) => {
    // Our own half-made and discarded folders have hidden names.
    if (!path || taken.has(path) || /^\..*-[\w-]{36}$/.test(basename(path))) return false;
    try {
      return lstat(path)?.isDirectory() && linkedGitDir(path) === adminDir && !predates(path, entry);
    } catch {
      return false;
    }
  };
  if (isRegistered(entry)) {
    const around = folder ? prefixesOf(folder).reverse() : [];
    return [...around, ...[dirname(oldPath), ...around].flatMap(childrenOf)].find(isIt);
  }
  // `git worktree move` has told git. But after a prune, the admin folder may be a stranger's.
  const listed = linkedCheckout(adminDir);
  return isIt(listed) && (await isOnOwnBranch(context, entry)) ? listed : undefined;
}

/** A backup of an earlier worktree of this name points at the same admin folder. */
function predates(checkout: string, { createdAt, adopted }: Entry): boolean {
  return !adopted && (lstat(join(checkout, '.git'))?.mtimeMs ?? 0) < createdAt - FILE_CLOCK_SLACK_MS;
}

function childrenOf(folder: string): string[] {
  try {
    return listFolder(folder)
      .slice(0, MAX_NEIGHBOURS)
      .map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** Its reflog knows the branch under any name. */
async function isOnOwnBranch(context: Context, { id, adminDir, commonDir, branch }: Entry): Promise<boolean> {
  const git = context.git.at(adminDir);
  const current = await currentBranch(git);
  if (!current || current === branch) return current === branch;
  return signedId(await readReflog(git, commonDir, HEADS + current)) === id;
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
