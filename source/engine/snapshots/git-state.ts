import { join } from 'node:path';
import { renameHeldBranch, writeBackLink, writeLock } from '../../git/admin-folder.ts';
import { revealEditsDuringCheckout } from '../../git/checkout-edits.ts';
import { readConfig, setBranchConfig } from '../../git/config.ts';
import { literally, refreshIndex, trustingTimes } from '../../git/index-file.ts';
import { matchRefFormat } from '../../git/ref-format.ts';
import { readReflog, renameHeadBranch, writeReflog } from '../../git/reflog.ts';
import { currentBranch, HEADS } from '../../git/refs.ts';
import type { Entry } from '../../model/entry.ts';
import { readCheckoutNotes } from '../../store/checkout-notes.ts';
import type { RestoreIntent } from '../../store/journal.ts';
import { type Manifest, storeOf } from '../../store/manifest.ts';
import { discard } from '../../store/trash.ts';
import { exists } from '../../system/files.ts';
import { copyTree } from '../../system/trees.ts';
import { isSignedFor } from '../branches/own-branch.ts';
import { gitIn, gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { lockReasonFor } from '../core/leases.ts';
import { withRepository } from '../core/locks.ts';
import { mendLinks, unlockNestedWorktrees } from './links.ts';

// HEAD, the index, reflog, operations under way, sparse settings and submodules all live in the admin
// folder, which is kept and brought back whole.

export async function copyGitState(context: Context, entry: Entry, to: string): Promise<void> {
  discard(context.layout, to);
  await copyTree(storeOf(context.layout, entry.id).admin, to, { flush: true });
  await matchRefFormat(gitOf(context, entry), to, entry.commonDir);
  writeBackLink(to, entry.path);
  writeLock(to, lockReasonFor(process.pid));
}

/** The name under which the branch that HEAD was on comes back. */
export function headBranchAfter({ entry, branchNames }: RestoreIntent, manifest: Manifest) {
  const { headBranch } = manifest;
  if (!headBranch) return undefined;
  return branchNames[headBranch] ?? (headBranch === manifest.entry.branch ? entry.branch : headBranch);
}

/** Fits the git state to the restored worktree's branches. Repeatable. */
export async function fitToBranches(context: Context, intent: RestoreIntent, manifest: Manifest) {
  const { entry, branchNames } = intent;
  const git = gitIn(context, entry).withoutHooks();
  const { headBranch } = manifest;
  const newHead = headBranchAfter(intent, manifest);
  if (headBranch && newHead && newHead !== headBranch) {
    if (await currentBranch(git)) await renameHeadBranch(git, entry.adminDir, newHead);
    renameHeldBranch(entry.adminDir, headBranch, newHead);
  }
  await withRepository(context, entry.commonDir, () =>
    restoreBranchDetails(context, entry, manifest, branchNames),
  );
}

/** Fits the links and the index to the files, once those are all in place. Repeatable. */
export async function fitToFiles(context: Context, entry: Entry, manifest: Manifest): Promise<void> {
  const git = gitIn(context, entry).withoutHooks();
  if (entry.path !== manifest.entry.path || entry.adminDir !== manifest.entry.adminDir) {
    await mendLinks(git, entry, manifest.links);
  }
  unlockNestedWorktrees(manifest);
  const indexFile = join(entry.adminDir, 'index');
  // Otherwise git would clear the flag of every file that is there despite the sparse patterns.
  const keepingFlags = literally(git).withConfig({ 'sparse.expectFilesOutsideOfPatterns': 'true' });
  if (!exists(indexFile)) return;
  await trustingTimes(indexFile, () => refreshIndex(keepingFlags));
  const openSince = readCheckoutNotes(context.layout, entry.id).baseline?.at;
  const checkout = { folder: entry.path, indexFile, commit: manifest.commit, openSince };
  await revealEditsDuringCheckout(keepingFlags, checkout);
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
