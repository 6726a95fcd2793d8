import fs from 'node:fs';
import { join, relative } from 'node:path';
import { exists, listFolder, realPath } from '../system/files.ts';
import { linkedGitDir } from './admin-folder.ts';
import type { GitConfig } from './config.ts';
import { hasOwnFilters, inParallelIfSafe } from './conversion.ts';
import { type Git, gitFailure } from './git.ts';
import { readTree } from './index-file.ts';
import { checkOutHead, noteCheckout } from './worktrees.ts';

/** Writes HEAD's files into a registered worktree, in which someone may be writing already. */
export async function fillCheckout(git: Git, folder: string, config: GitConfig, signal?: AbortSignal) {
  // A filter may take any time. The careful way knows no sparse patterns, and fetches a blob at a time.
  const mayMeetFiles = hasOwnFilters(config) || listFolder(folder).length > 1;
  if (!mayMeetFiles || config.isTrue('core.sparsecheckout') || isPartialClone(config))
    return checkOutHead(inParallelIfSafe(git, config), signal);
  await readTree(git, 'HEAD');
  const args = ['checkout-index', '--all', '--index', '--quiet'];
  const result = await git.withConfig({ 'checkout.workers': '1' }).attempt(args, { signal });
  // It also fails for each file that it leaves alone.
  if (result.code > 1 || (result.code === 1 && result.stderr.match(/^error: /m)))
    throw gitFailure(args, result);
  await noteCheckout(git);
}

export function isPartialClone(config: GitConfig): boolean {
  return config.entries.some(([key]) => /^(remote\..+\.promisor|extensions\.partialclone)$/.test(key));
}

/** git-crypt looks for its keys in each worktree's own git folder. With a link, locking the source locks all. */
export function shareEncryptionKeys(checkout: Source & { adminDir: string }): void {
  const link = join(checkout.adminDir, 'git-crypt');
  const keys = encryptionKeysOf(checkout);
  if (keys && !exists(link)) fs.symlinkSync(relative(checkout.adminDir, realPath(keys)), link);
}

type Source = { commonDir: string; sourceRoot: string };

export function encryptionKeysOf({ commonDir, sourceRoot }: Source): string | undefined {
  return [commonDir, linkedGitDir(sourceRoot) ?? commonDir]
    .map((gitDir) => join(gitDir, 'git-crypt'))
    .find((folder) => exists(join(folder, 'keys')));
}
