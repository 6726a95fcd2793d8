import fs from 'node:fs';
import { join } from 'node:path';
import { renameHeldBranch, writeBackLink, writeLock } from '../../git/admin-folder.ts';
import { readConfig, setBranchConfig } from '../../git/config.ts';
import { literally, refreshIndex, trustingTimes } from '../../git/index-file.ts';
import { readReflog, renameHeadBranch, writeReflog } from '../../git/reflog.ts';
import { branchTip, changeRefs, currentBranch, HEADS } from '../../git/refs.ts';
import type { Entry } from '../../model/entry.ts';
import type { RestoreIntent } from '../../store/journal.ts';
import { type Manifest, storeOf } from '../../store/manifest.ts';
import { discard } from '../../store/trash.ts';
import { exists, listFolder } from '../../system/files.ts';
import { copyTree } from '../../system/trees.ts';
import type { Context } from '../context.ts';
import { withRepository } from '../exclusive.ts';
import { gitIn, gitOf } from '../worktrees/checkout.ts';
import { lockReasonFor } from '../worktrees/holds.ts';
import { isSignedFor } from '../worktrees/own-branch.ts';
import { unlistedAdminDir } from '../worktrees/unregister.ts';
import { mendLinks, unlockNestedWorktrees } from './links.ts';

// HEAD, the index, reflog, operations under way, sparse settings and submodules all live in the admin
// folder, which is kept and brought back whole.

export async function copyGitState({ layout }: Context, entry: Entry, to: string): Promise<void> {
  discard(layout, to);
  await copyTree(storeOf(layout, entry.id).admin, to, { flush: true });
  writeBackLink(to, entry.path);
  writeLock(to, lockReasonFor(process.pid));
}

/** Undoes what a setup script did with git. The folder itself stays, so that no one else can take its name. */
export async function resetGitState(context: Context, entry: Entry): Promise<void> {
  const fresh = unlistedAdminDir(entry);
  await copyGitState(context, entry, fresh);
  const wanted = listFolder(fresh);
  const isReplacedInOneStep = (name: string) =>
    wanted.includes(name) && fs.lstatSync(join(fresh, name)).isFile();
  const stale = listFolder(entry.adminDir).filter((name) => !isReplacedInOneStep(name));
  discard(context.layout, ...stale.map((name) => join(entry.adminDir, name)));
  for (const name of wanted) fs.renameSync(join(fresh, name), join(entry.adminDir, name));
}

/** Takes back the commits that a setup script made, or the branch that it deleted. */
export async function resetBranches(
  context: Context,
  { entry, branchNames }: RestoreIntent,
  manifest: Manifest,
) {
  const saved = manifest.branches.find(({ name }) => name === manifest.headBranch);
  if (!saved) return;
  const git = gitOf(context, entry);
  const name = branchNames[saved.name] ?? saved.name;
  const now = await branchTip(git, name);
  if (now === saved.tip) return;
  await withRepository(context, entry.commonDir, async () => {
    await changeRefs(git, [{ ref: HEADS + name, to: saved.tip, from: now }]);
    await writeReflog(git, entry.commonDir, name, saved.tip, saved.reflog);
  });
  context.notify('info', `The setup script moved ${name}${now ? ` to ${now}` : ''}; it has been moved back.`);
}

/** Fits the git state to the restored worktree's branches and place. Repeatable. */
export async function finishGitState(
  context: Context,
  { entry, branchNames }: RestoreIntent,
  manifest: Manifest,
) {
  const git = gitIn(context, entry).withoutHooks();
  const { headBranch } = manifest;
  const newHead =
    headBranch &&
    (branchNames[headBranch] ?? (headBranch === manifest.entry.branch ? entry.branch : headBranch));
  if (headBranch && newHead && newHead !== headBranch) {
    if (await currentBranch(git)) await renameHeadBranch(git, entry.adminDir, newHead);
    renameHeldBranch(entry.adminDir, headBranch, newHead);
  }
  await withRepository(context, entry.commonDir, () =>
    restoreBranchDetails(context, entry, manifest, branchNames),
  );
  if (entry.path !== manifest.entry.path || entry.adminDir !== manifest.entry.adminDir) {
    await mendLinks(git, entry, manifest.links);
  }
  unlockNestedWorktrees(manifest);
  const indexFile = join(entry.adminDir, 'index');
  // Otherwise git would clear the flag of every file that is there despite the sparse patterns.
  const keepingFlags = literally(git).withConfig({ 'sparse.expectFilesOutsideOfPatterns': 'true' });
  if (exists(indexFile)) await trustingTimes(indexFile, () => refreshIndex(keepingFlags));
}

/** A branch that was never deleted still has its own settings and reflog. */
async function restoreBranchDetails(
  context: Context,
  entry: Entry,
  manifest: Manifest,
  names: Record<string, string>,
) {
  const git = gitOf(context, entry);
  for (const saved of manifest.branches) {
    const name = names[saved.name] ?? saved.name;
    const reflog = await readReflog(git, entry.commonDir, HEADS + name);
    const isHalfWritten = reflog !== saved.reflog && saved.reflog.startsWith(reflog);
    if (!isSignedFor(entry, reflog) && !isHalfWritten) continue;
    if (
      saved.config.length > 0 &&
      String((await readConfig(git)).section(`branch.${name}`)) !== String(saved.config)
    ) {
      await setBranchConfig(git, name, saved.config);
    }
    await writeReflog(git, entry.commonDir, name, saved.tip, saved.reflog);
  }
}
