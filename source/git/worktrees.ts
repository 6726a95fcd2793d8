import { CoppiceError } from '../model/errors.ts';
import { adminDirsOf, branchHeldByOperation, linkedCheckout, linkedGitDir } from './admin-folder.ts';
import type { Git } from './git.ts';
import { HEADS } from './refs.ts';

export type ListedWorktree = { path: string; branch: string | undefined; bare: boolean };

/** The main one comes first. */
export async function listWorktrees(git: Git): Promise<ListedWorktree[]> {
  const blocks = (await git.text(['worktree', 'list', '--porcelain', '-z'])).split('\0\0').filter(Boolean);
  return blocks.map((block) => {
    const fields = block.split('\0');
    const field = (name: string) => fields.find((text) => text.startsWith(name))?.slice(name.length);
    return {
      path: field('worktree ') ?? '',
      branch: field(`branch ${HEADS}`),
      bare: fields.includes('bare'),
    };
  });
}

export type BranchUser = {
  path: string /** A paused rebase or bisect will return to it. */;
  paused: boolean;
};

/** The checkouts that have `branch` checked out, or will return to it. */
export async function usersOfBranch(
  git: Git,
  { commonDir, repoRoot }: { commonDir: string; repoRoot: string },
  branch: string,
): Promise<BranchUser[]> {
  // Git lists a submodule's main checkout under its repository's path.
  const onIt = (await listWorktrees(git.at(commonDir)))
    .map((worktree, index) => (index === 0 ? { ...worktree, path: repoRoot } : worktree))
    .filter((worktree) => worktree.branch === branch)
    .map(({ path }) => ({ path, paused: false }));
  const returning = [commonDir, ...adminDirsOf(commonDir)]
    .filter((gitDir) => branchHeldByOperation(gitDir) === branch)
    .map((gitDir) => ({ path: linkedCheckout(gitDir) ?? repoRoot, paused: true }));
  return [...returning, ...onIt];
}

/** Registers an empty worktree, and returns its admin folder. Callers must take turns. */
export async function registerWorktree(
  git: Git,
  path: string,
  head: { branch: string } | { commit: string },
): Promise<string> {
  const where = 'branch' in head ? ['--', path, head.branch] : ['--detach', '--', path, head.commit];
  await git.text(['worktree', 'add', '--quiet', '--force', '--no-checkout', ...where]);
  const adminDir = linkedGitDir(path);
  if (adminDir) return adminDir;
  throw new CoppiceError('git-failed', `git worktree add left no .git file in ${path}.`);
}

/** Fills a registered worktree, as `git worktree add` itself does. */
export async function checkOutHead(git: Git, signal?: AbortSignal): Promise<void> {
  await git.text(['reset', '--hard', '--quiet', '--no-recurse-submodules'], { signal });
}

/** Leaves the reflog entry and ORIG_HEAD that `checkOutHead` would, for files that are already in place. */
export async function noteCheckout(git: Git): Promise<void> {
  await git.text(['reset', '--soft', '--quiet']);
}
