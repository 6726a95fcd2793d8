import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { adminDirsOf, linkedCheckout, linkedGitDir } from '../../git/admin-folder.ts';
import type { Git } from '../../git/git.ts';
import { type Entry, whyNoHooks } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { exists } from '../../system/files.ts';
import type { Context } from './context.ts';

export type Fault = { kind: 'repository' | 'folder' | 'registration' | 'link'; message: string };

/** Git in a live worktree, or in `folder` while the worktree is there instead. */
export function gitIn({ git }: Context, entry: Entry, folder = entry.path): Git {
  return (whyNoHooks(entry) ? git.withoutHooks() : git).at(entry.adminDir, folder);
}

/** Git for our own bookkeeping in the repository, which no hook may veto. */
export function gitOf({ git }: Context, { commonDir }: Pick<Entry, 'commonDir'>): Git {
  return git.withoutHooks().durably().at(commonDir);
}

/** Git for trial merges, which find merge attributes and drivers only through a checkout. They write nothing there. */
export function gitForMerging(context: Context, entry: Entry): Git {
  const candidates = [entry.sourceRoot, ...(whyNoHooks(entry) ? [] : [entry.path])];
  return gitOf(context, entry).at(
    entry.commonDir,
    candidates.find((folder) => exists(join(folder, '.git'))),
  );
}

/** What keeps a live worktree from being the checkout that its record describes. */
export function faultOf(entry: Entry): Fault | undefined {
  if (!exists(join(entry.commonDir, 'HEAD'))) {
    return { kind: 'repository', message: `its repository is not at ${entry.repoRoot}` };
  }
  if (!exists(entry.path)) return { kind: 'folder', message: `its folder ${entry.path} is missing` };
  if (!isRegistered(entry)) return { kind: 'registration', message: 'git no longer lists it as a worktree' };
  if (linkedGitDir(entry.path) !== entry.adminDir) {
    return { kind: 'link', message: `its .git file is missing or does not point to ${entry.adminDir}` };
  }
  return undefined;
}

export function expectSound(entry: Entry): void {
  const fault = faultOf(entry);
  if (fault)
    throw new CoppiceError(
      'broken-worktree',
      `"${entry.name}" is broken: ${fault.message}.`,
      remedyFor(fault),
    );
}

export function expectRepository(entry: Entry): void {
  const fault = faultOf(entry);
  if (fault?.kind === 'repository')
    throw new CoppiceError('broken-worktree', fault.message, remedyFor(fault));
}

export function remedyFor({ kind }: Fault): string {
  if (kind === 'repository') return 'If the repository has moved, run "coppice doctor --fix" in it.';
  if (kind === 'registration')
    return 'Run "coppice doctor --fix". If the repository has moved, run it there.';
  return kind === 'folder'
    ? 'If you moved it, run "coppice doctor --fix" in it. Otherwise remove it, which saves its commits and staged work.'
    : 'Run "coppice doctor --fix".';
}

/** After `git worktree prune`, the same admin folder may have gone to someone else's worktree. */
export function isRegistered({ adminDir, path }: Entry): boolean {
  return linkedCheckout(adminDir) === path;
}

export function registrationOf({ commonDir, path }: Pick<Entry, 'commonDir' | 'path'>): string | undefined {
  return adminDirsOf(commonDir).find((adminDir) => linkedCheckout(adminDir) === path);
}

/** A time by the file system's clock that is later than every change made so far in `folder`. */
export async function nextFileTime(folder: string): Promise<number> {
  const read = () => {
    fs.chmodSync(folder, fs.statSync(folder).mode);
    return fs.statSync(folder).ctimeMs;
  };
  const before = read();
  // That clock ticks every few milliseconds. Where it is slower, some files only look touched.
  for (let waited = 0; waited < 20 && read() === before; waited++) await sleep(1);
  return read();
}
