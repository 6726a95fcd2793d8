import fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { exists, listFolder, lstat, readText, realPath } from '../system/files.ts';
import { HEADS } from './refs.ts';

// Git keeps each linked worktree's HEAD, index and operation state in `<common dir>/worktrees/<name>`.
// Its layout is documented in gitrepository-layout(5).

const OPERATIONS = {
  'rebase-merge': 'rebase',
  'rebase-apply/applying': 'am',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  sequencer: 'cherry-pick or revert',
  BISECT_LOG: 'bisect',
};

/** Files that name the branch to which a paused operation will return, and how they spell it. */
const RETURN_FILES = { 'rebase-merge/head-name': HEADS, 'rebase-apply/head-name': HEADS, BISECT_START: '' };

export function operationUnderWay(gitDir: string): string | undefined {
  const present = new Set(listFolder(gitDir));
  return Object.entries(OPERATIONS).find(
    ([file]) => present.has(file.split('/')[0] ?? '') && exists(join(gitDir, file)),
  )?.[1];
}

export function branchHeldByOperation(gitDir: string): string | undefined {
  for (const [file, prefix] of Object.entries(RETURN_FILES)) {
    const name = readText(join(gitDir, file))?.trim();
    if (name?.startsWith(prefix)) return name.slice(prefix.length);
  }
  return undefined;
}

export function renameHeldBranch(gitDir: string, from: string, to: string): void {
  for (const [file, prefix] of Object.entries(RETURN_FILES)) {
    const path = join(gitDir, file);
    if (readText(path)?.trim() === prefix + from) fs.writeFileSync(path, `${prefix}${to}\n`);
  }
}

/** The checked-out branch, without starting git. A reftable repository does not tell. */
export function branchAtAGlance(adminDir: string): string | undefined {
  return /^ref: refs\/heads\/([^.].*)/.exec(readText(join(adminDir, 'HEAD')) ?? '')?.[1];
}

/** The reason, which may be empty, if the worktree is locked. */
export function readLock(adminDir: string): string | undefined {
  return readText(join(adminDir, 'locked'))?.trim();
}

export function writeLock(adminDir: string, reason: string): void {
  // An empty lock, such as a crash between opening and writing would leave, counts as someone else's.
  const draft = join(adminDir, 'locked.draft');
  try {
    fs.writeFileSync(draft, `${reason}\n`);
    fs.renameSync(draft, join(adminDir, 'locked'));
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

export function removeLock(adminDir: string): void {
  for (const name of ['locked', 'locked.draft']) fs.rmSync(join(adminDir, name), { force: true });
}

/** Where a checkout's `.git` file points, or pointed while the checkout was at `from`. */
export function linkedGitDir(checkout: string, from = checkout): string | undefined {
  const file = join(checkout, '.git');
  const stats = lstat(file);
  const target = stats?.isFile() && stats.size < 8192 && /^gitdir: (.+)/.exec(readText(file) ?? '')?.[1];
  return target ? realPath(resolve(from, target.trim())) : undefined;
}

/** The checkout that an admin folder belongs to. */
export function linkedCheckout(adminDir: string): string | undefined {
  const target = readText(join(adminDir, 'gitdir'))?.trim();
  return target ? dirname(resolve(adminDir, target)) : undefined;
}

/** If `checkout` is a mere copy, the checkout that its admin folder really serves. */
export function originalOf(checkout: string, adminDir: string): string | undefined {
  const listed = linkedCheckout(adminDir);
  return listed && realPath(listed) !== checkout && linkedGitDir(listed) === adminDir ? listed : undefined;
}

export function writeGitFile(checkout: string, gitDir: string): void {
  fs.writeFileSync(join(checkout, '.git'), `gitdir: ${gitDir}\n`);
}

export function writeBackLink(adminDir: string, checkout: string): void {
  fs.writeFileSync(join(adminDir, 'gitdir'), `${checkout}/.git\n`);
}

export function adminDirsOf(commonDir: string): string[] {
  const folder = join(commonDir, 'worktrees');
  return listFolder(folder).map((name) => join(folder, name));
}

/** The admin folder that git would give a new worktree called `name`. */
export function freeAdminDir(commonDir: string, name: string, reserved: readonly string[] = []): string {
  for (let number = 0; ; number++) {
    const adminDir = join(commonDir, 'worktrees', `${name}${number || ''}`);
    if (!exists(adminDir) && !reserved.includes(adminDir)) return adminDir;
  }
}
