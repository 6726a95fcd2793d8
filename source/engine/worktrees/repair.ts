import fs from 'node:fs';
import { join } from 'node:path';
import { writeBackLink, writeGitFile } from '../../git/admin-folder.ts';
import { readTree } from '../../git/index-file.ts';
import { branchTip } from '../../git/refs.ts';
import { registerWorktree } from '../../git/worktrees.ts';
import { type Entry, isLive } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { withScratch } from '../../store/scratch.ts';
import { exists, lstat } from '../../system/files.ts';
import type { Context } from '../context.ts';
import { withRepository } from '../exclusive.ts';
import { withPlaces } from '../recovery.ts';
import { expectSound, faultOf, gitOf, isRegistered, registrationOf } from './checkout.ts';
import { currentEntry } from './lookup.ts';
import { removeHeld } from './remove-steps.ts';
import { restoreHeld } from './restore.ts';
import { expectNotMoved } from './whereabouts.ts';

/** The worktree as a sound checkout: restored if it was removed or deleted by hand, and relinked if need be. */
export function readyToUse(context: Context, seen: Entry): Promise<Entry> {
  return withPlaces(context, [seen.path], async () => {
    const entry = currentEntry(context.registry, seen, 'any');
    if (!isLive(entry)) {
      context.notify('info', `Restoring "${entry.name}" from its snapshot.`);
      return restoreHeld(context, entry);
    }
    const fault = faultOf(entry);
    if (!fault) return entry;
    if (fault.kind === 'repository') expectSound(entry);
    await expectNotMoved(context, entry);
    context.notify('warning', `Repairing "${entry.name}": ${fault.message}.`);
    if (fault.kind !== 'folder') return relink(context, entry);
    await removeHeld(context, entry, { reason: 'missing', byPerson: false });
    return restoreHeld(context, currentEntry(context.registry, entry, 'removed'));
  });
}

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

/** After `git worktree prune` the branch is all that git still has, so a new registration starts from it. */
export async function ensureRegistered(context: Context, entry: Entry): Promise<Entry> {
  if (isRegistered(entry)) return entry;
  const git = gitOf(context, entry);
  const register = (scratch: string) =>
    withRepository(context, entry.commonDir, async () => {
      const tip = await branchTip(git, entry.branch);
      const standIn = join(scratch, entry.name);
      const adminDir = await registerWorktree(
        git,
        standIn,
        tip ? { branch: entry.branch } : { commit: entry.baseCommit },
      );
      await readTree(git.at(adminDir, standIn), 'HEAD');
      writeBackLink(adminDir, entry.path);
      return adminDir;
    });
  const adminDir = registrationOf(entry) ?? (await withScratch(context.layout, register));
  if (exists(entry.path) && lstat(join(entry.path, '.git'))?.isFile()) writeGitFile(entry.path, adminDir);
  return context.registry.update((change) => change.put('worktrees', { ...entry, adminDir }));
}
