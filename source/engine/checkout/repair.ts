import fs from 'node:fs';
import { join } from 'node:path';
import { writeBackLink, writeGitFile } from '../../git/admin-folder.ts';
import { readTree } from '../../git/index-file.ts';
import { branchTip } from '../../git/refs.ts';
import { registerWorktree } from '../../git/worktrees.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { withScratch } from '../../store/scratch.ts';
import { exists, lstat } from '../../system/files.ts';
import { faultOf, gitOf, isRegistered, registrationOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { withRepository } from '../core/locks.ts';
import { EVIDENCE, evidenceFor, markAsGuess } from './evidence.ts';

/** Joins a checkout and its repository again, without changing a file of the user's. */
export async function relink(context: Context, seen: Entry): Promise<Entry> {
  if (lstat(join(seen.path, '.git'))?.isDirectory()) {
    const message = `"${seen.name}" is broken: its .git file has been replaced by a repository.`;
    throw new CoppiceError(
      'broken-worktree',
      message,
      `Move ${seen.path}/.git elsewhere, then run "coppice doctor --fix".`,
    );
  }
  const entry = await ensureRegistered(context, seen);
  fs.rmSync(join(entry.path, '.git'), { force: true });
  writeGitFile(entry.path, entry.adminDir);
  return entry;
}

/** Why the worktree has no repository any more. One at the right path must also have its commits. */
export async function whyStranded(context: Context, entry: Entry): Promise<string | undefined> {
  const fault = faultOf(entry);
  if (fault?.kind === 'repository') return fault.message;
  if (isRegistered(entry) || registrationOf(entry)) return undefined;
  if ((await evidenceFor(context, entry)) > EVIDENCE.none) return undefined;
  return `the repository at ${entry.repoRoot} has been replaced or cloned again, and lacks its commits`;
}

export function remedyForStranded({ layout }: Context, { id }: Entry): string {
  return `If the repository has moved, run "coppice doctor --fix" in it. Otherwise "coppice remove ${id} --force" keeps its files in ${layout.rescued()}.`;
}

/** After `git worktree prune` the branch is all that git still has, so a new registration starts from it. */
export async function ensureRegistered(context: Context, entry: Entry): Promise<Entry> {
  if (isRegistered(entry)) return entry;
  const why = await whyStranded(context, entry);
  if (why) {
    throw new CoppiceError(
      'broken-worktree',
      `"${entry.name}" is broken: ${why}.`,
      remedyForStranded(context, entry),
    );
  }
  const git = gitOf(context, entry);
  const register = (scratch: string) =>
    withRepository(context, entry.commonDir, async () => {
      const tip = await branchTip(git, entry.branch);
      const isProven = (await evidenceFor(context, entry)) === EVIDENCE.proven;
      const standIn = join(scratch, entry.name);
      const adminDir = await registerWorktree(
        git,
        standIn,
        tip ? { branch: entry.branch } : { commit: entry.baseCommit },
      );
      await readTree(git.at(adminDir, standIn), 'HEAD');
      if (!isProven) markAsGuess(adminDir);
      writeBackLink(adminDir, entry.path);
      if (!tip) {
        const state = `"${entry.name}" keeps its files, on a detached HEAD at the commit that it began from`;
        context.notify('warning', `${entry.repoRoot} has no branch ${entry.branch} any more. ${state}.`);
      }
      return adminDir;
    });
  const adminDir = registrationOf(entry) ?? (await withScratch(context.layout, register));
  if (exists(entry.path) && lstat(join(entry.path, '.git'))?.isFile()) writeGitFile(entry.path, adminDir);
  return context.registry.update((change) => change.put('worktrees', { ...entry, adminDir }));
}
