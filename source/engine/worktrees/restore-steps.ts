import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { freeAdminDir } from '../../git/admin-folder.ts';
import { branchTip, HEADS } from '../../git/refs.ts';
import { type Entry, isLive } from '../../model/entry.ts';
import { messageOf } from '../../model/errors.ts';
import { deleteCheckoutNotes } from '../../store/checkout-notes.ts';
import type { RestoreIntent } from '../../store/journal.ts';
import { type Manifest, readManifest, storeOf } from '../../store/manifest.ts';
import { discard } from '../../store/trash.ts';
import { exists, makePrivateFolder } from '../../system/files.ts';
import { type Context, uninterruptible } from '../context.ts';
import { withRepository } from '../exclusive.ts';
import { copyGitState, finishGitState, resetBranches, resetGitState } from '../snapshots/git-state.ts';
import { copyKept, moveKept, refreshProvisioned, SETUP_NOT_BEGUN } from '../snapshots/kept-files.ts';
import { applyModes } from '../snapshots/modes.ts';
import { undoChanges, unpack } from '../snapshots/unpack.ts';
import { expectRepository, gitOf, nextFileTime } from './checkout.ts';
import { releaseOperationLock } from './holds.ts';
import { clearIfStale, clearStaleRefLocks, createSignedBranch, takeBackBranch } from './own-branch.ts';
import { FROM_SETUP, moveIntoPlace, type Rescue, rescuer } from './rescue.ts';
import { findScript, runScriptOrWarn } from './scripts.ts';
import { unlistedAdminDir, unregister } from './unregister.ts';

// Building makes a checkout beside its place and only reads the private store, so a crash is undone.
// Landing moves it into place and the kept files into it; each step can be repeated, so a crash is finished.

const stagingPath = ({ path, id }: Entry) => join(dirname(path), `.${basename(path)}.restoring-${id}`);

export async function carryOutRestore(
  context: Context,
  planned: RestoreIntent,
  manifest: Manifest,
): Promise<Entry> {
  let intent = planned;
  try {
    context.notify('progress', `Restoring ${intent.entry.name}`);
    intent = await register(context, intent, manifest);
    makePrivateFolder(dirname(intent.entry.path));
    await unpack(context, intent.entry, manifest, stagingPath(intent.entry));
    context.signal?.throwIfAborted();
    intent = { ...intent, stage: 'landing' };
    context.journal.write(intent);
  } catch (error) {
    const written = context.journal.read(intent.entry.id) ?? intent;
    await undoRestore(context, { ...intent, entry: written.entry }).catch((failure) =>
      context.notify('warning', messageOf(failure)),
    );
    throw error;
  }
  await moveIntoPlace(context, stagingPath(intent.entry), intent.entry);
  intent = await rebuildCaches(context, intent, manifest);
  if (intent.setupAt !== undefined) await resetBranches(context, intent, manifest);
  await land(uninterruptible(context), intent, manifest, rescuer(context, intent.entry.name, FROM_SETUP));
  return intent.entry;
}

export async function settleRestore(context: Context, intent: RestoreIntent): Promise<void> {
  const { entry } = intent;
  expectRepository(entry);
  await clearStaleRefLocks(
    entry,
    Object.values(intent.branchNames).map((name) => HEADS + name),
  );
  if (intent.stage === 'building') return undoRestore(context, intent);
  const recorded = context.registry.get('worktrees', entry.id);
  if (recorded && isLive(recorded)) return tidyUp(context, entry);
  const manifest = readManifest(context.layout, entry.id);
  await clearIfStale([join(entry.adminDir, 'index.lock'), join(entry.adminDir, 'HEAD.lock')]);
  if (exists(stagingPath(entry))) await moveIntoPlace(context, stagingPath(entry), entry);
  // Someone took the half-restored folder for rubbish.
  if (!exists(entry.path)) await unpack(context, entry, manifest, entry.path);
  await land(context, intent, manifest, rescuer(context, entry.name));
  context.notify('info', `"${entry.name}" is restored. Its setup script, if it has one, may not have run.`);
}

/** Makes the branches, and lists the worktree with git under its old admin folder's name if that is free. */
async function register(
  context: Context,
  planned: RestoreIntent,
  manifest: Manifest,
): Promise<RestoreIntent> {
  const { commonDir } = planned.entry;
  await copyGitState(context, planned.entry, unlistedAdminDir(planned.entry));
  return withRepository(context, commonDir, async () => {
    const sameName = planned.entry.name === manifest.entry.name;
    const adminDir = freeAdminDir(
      commonDir,
      sameName ? basename(manifest.entry.adminDir) : planned.entry.name,
    );
    const entry = { ...planned.entry, adminDir };
    const intent = { ...planned, entry };
    if (adminDir !== planned.entry.adminDir) context.journal.write(intent);
    for (const { name, tip } of manifest.branches) {
      const branch = intent.branchNames[name] ?? name;
      if ((await branchTip(gitOf(context, entry), branch)) !== tip)
        await createSignedBranch(context, entry, branch, tip);
    }
    fs.mkdirSync(dirname(adminDir), { recursive: true });
    fs.renameSync(unlistedAdminDir(entry), adminDir);
    return intent;
  });
}

async function undoRestore(context: Context, { entry, branchNames }: RestoreIntent): Promise<void> {
  discard(context.layout, stagingPath(entry));
  await withRepository(context, entry.commonDir, async () => {
    discard(context.layout, unregister(entry));
    for (const branch of Object.values(branchNames)) await takeBackBranch(context, entry, branch);
  });
  deleteCheckoutNotes(context.layout, entry.id);
  context.journal.clear(entry.id);
}

/** The setup script needs the saved files and may change them, so it works on copies. */
async function rebuildCaches(
  context: Context,
  landing: RestoreIntent,
  manifest: Manifest,
): Promise<RestoreIntent> {
  const { entry } = landing;
  const script = findScript(context, entry.sourceRoot, 'setup');
  if (script?.obstacle) await runScriptOrWarn(context, 'setup', entry);
  if (!script || script.obstacle) return landing;
  let intent = { ...landing, setupAt: SETUP_NOT_BEGUN };
  context.journal.write(intent);
  try {
    await copyKept(context, entry, manifest);
    await refreshProvisioned(context, entry, manifest);
    await finishGitState(context, intent, manifest);
    applyModes(entry.path, manifest, { keepWritable: true });
    intent = { ...intent, setupAt: await nextFileTime(entry.path) };
    context.journal.write(intent);
    await runScriptOrWarn(context, 'setup', entry);
  } catch (error) {
    context.notify('warning', `The setup script did not run: ${messageOf(error)}`);
  }
  return intent;
}

async function land(
  context: Context,
  intent: RestoreIntent,
  manifest: Manifest,
  rescue: Rescue,
): Promise<void> {
  const { entry, setupAt } = intent;
  if (setupAt !== undefined) await resetGitState(context, entry);
  const everything = setupAt !== undefined || context.host.umask !== manifest.umask;
  const items = everything
    ? await undoChanges(context, entry, manifest, { since: setupAt, rescue })
    : undefined;
  await moveKept(context, entry, manifest, { setupAt, rescue });
  await refreshProvisioned(context, entry, manifest);
  await finishGitState(context, intent, manifest);
  applyModes(entry.path, manifest, { items });
  await context.registry.update((change) => change.put('worktrees', entry));
  tidyUp(context, entry);
}

function tidyUp({ layout, journal }: Context, entry: Entry): void {
  releaseOperationLock(layout, entry);
  discard(layout, storeOf(layout, entry.id).root, unlistedAdminDir(entry));
  journal.clear(entry.id);
}
