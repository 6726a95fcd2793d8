import { isAbsolute, join, relative } from 'node:path';
import {
  linkedCheckout,
  linkedGitDir,
  readLock,
  removeLock,
  writeBackLink,
  writeGitFile,
  writeLock,
} from '../../git/admin-folder.ts';
import type { Git } from '../../git/git.ts';
import { linkCheckout } from '../../git/submodules.ts';
import type { Entry } from '../../model/entry.ts';
import type { GitLink, Manifest } from '../../store/manifest.ts';
import { exists, isWithin } from '../../system/files.ts';
import { fromRaw, type RawPath } from '../../system/raw-path.ts';

// Submodules and nested worktrees are tied to their git folders by paths, which a removal can break.

export function findLinks(entry: Entry, folder: string, linked: readonly RawPath[]): GitLink[] {
  return linked.flatMap((path) => {
    const gitDir = linkedGitDir(join(folder, fromRaw(path)), join(entry.path, fromRaw(path)));
    if (!gitDir) return [];
    if (isWithin(entry.adminDir, gitDir)) return { path, gitDir: relative(entry.adminDir, gitDir) };
    const hasMovedAway = isWithin(entry.commonDir, gitDir) && !exists(entry.commonDir);
    return hasMovedAway || linkedCheckout(gitDir) === join(entry.path, fromRaw(path)) ? { path, gitDir } : [];
  });
}

const reasonFor = ({ entry }: Manifest) => `inside Coppice snapshot ${entry.id}`;
const nestedAdminDirs = ({ links }: Manifest) =>
  links
    .map(({ gitDir }) => gitDir)
    .filter(isAbsolute)
    .filter(exists);

/** Their folders are about to vanish, and `git worktree prune` would then drop their HEAD and index. */
export function lockNestedWorktrees(manifest: Manifest): void {
  for (const adminDir of nestedAdminDirs(manifest)) {
    if (readLock(adminDir) === undefined) writeLock(adminDir, reasonFor(manifest));
  }
}

export function unlockNestedWorktrees(manifest: Manifest): void {
  for (const adminDir of nestedAdminDirs(manifest)) {
    if (readLock(adminDir) === reasonFor(manifest)) removeLock(adminDir);
  }
}

/** The links as they are once the repository's common folder has moved. */
export function movedLinks(links: readonly GitLink[], from: string, to: string): GitLink[] {
  return links.map((link) =>
    isWithin(from, link.gitDir) ? { ...link, gitDir: to + link.gitDir.slice(from.length) } : link,
  );
}

/** Points the links at where `entry` is now. */
export async function mendLinks(git: Git, entry: Entry, links: readonly GitLink[]): Promise<void> {
  for (const link of links) {
    const checkout = join(entry.path, fromRaw(link.path));
    const gitDir = isAbsolute(link.gitDir) ? link.gitDir : join(entry.adminDir, link.gitDir);
    if (!exists(checkout) || !exists(gitDir)) continue;
    if (isAbsolute(link.gitDir)) {
      writeBackLink(gitDir, checkout);
      writeGitFile(checkout, gitDir);
    } else {
      await linkCheckout(git, { gitDir, checkout });
    }
  }
}
