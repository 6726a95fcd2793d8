import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { freeAdminDir } from '../../../git/admin-folder.ts';
import { branchTip, HEADS } from '../../../git/refs.ts';
import { type Entry, isLive } from '../../../model/entry.ts';
import { CoppiceError, hasCode, messageOf } from '../../../model/errors.ts';
import { deleteCheckoutNotes } from '../../../store/checkout-notes.ts';
import type { RestoreIntent } from '../../../store/journal.ts';
import { type Manifest, readManifest, storeOf } from '../../../store/manifest.ts';
import { areOnTwoDisks } from '../../../store/other-disk.ts';
import { discard } from '../../../store/trash.ts';
import { exists, makePrivateFolder } from '../../../system/files.ts';
import {
  clearIfStale,
  clearStaleRefLocks,
  createSignedBranch,
  takeBackBranch,
} from '../../branches/own-branch.ts';
import { moveIntoPlace, rescuer } from '../../checkout/rescue.ts';
import { unlistedAdminDir, unregister } from '../../checkout/unregister.ts';
import { expectRepository, gitOf } from '../../core/checkout.ts';
import { type Context, uninterruptible } from '../../core/context.ts';
import { releaseOperationLock } from '../../core/leases.ts';
import { withRepository } from '../../core/locks.ts';
import { completeRestored } from '../../setup/set-up.ts';
import { copyGitState } from '../../snapshots/git-state.ts';
import { copyKept } from '../../snapshots/kept-files.ts';
import { MEANWHILE } from '../../snapshots/meanwhile.ts';
import { unpack } from '../../snapshots/unpack.ts';
import { land, rebuildCaches, restoreDependencies } from './landing.ts';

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
    await copyFromOtherDisk(context, intent.entry, manifest);
    context.signal?.throwIfAborted();
    intent = { ...intent, stage: 'landing' };
    context.journal.write(intent);
  } catch (error) {
    const written = context.journal.read(intent.entry.id) ?? intent;
    await undoRestore(context, { ...intent, entry: written.entry }).catch((failure) =>
      context.notify('warning', messageOf(failure)),
    );
    throw hasCode(error, 'ENOSPC', 'EDQUOT') ? noRoom(intent.entry, error) : error;
  }
  await moveIntoPlace(context, stagingPath(intent.entry), intent.entry);
  intent = await rebuildCaches(context, intent, manifest);
  await land(uninterruptible(context), intent, manifest, rescuer(context, intent.entry.name, MEANWHILE));
  tidyUp(context, intent.entry);
  if (intent.setupAt === undefined) await restoreDependencies(context, intent.entry, manifest);
  await completeRestored(uninterruptible(context), intent.entry);
  return intent.entry;
}

export async function recoverRestore(context: Context, intent: RestoreIntent): Promise<void> {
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
  tidyUp(context, entry);
  context.notify('info', `"${entry.name}" is restored. Its setup script, if it has one, may not have run.`);
}

/** Now, while running out of room can still be undone. */
async function copyFromOtherDisk(context: Context, entry: Entry, manifest: Manifest): Promise<void> {
  const root = stagingPath(entry);
  if (manifest.kept.length > 0 && areOnTwoDisks(storeOf(context.layout, entry.id).root, root))
    await copyKept(context, entry, manifest, { root, flush: true });
}

function noRoom({ name, path }: Entry, error: unknown): CoppiceError {
  return new CoppiceError(
    'system',
    `"${name}" was not restored: its files do not fit on the disk (${messageOf(error)}).`,
    `The snapshot is intact. Make room for ${path}, and try again.`,
  );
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

function tidyUp({ layout, journal }: Context, entry: Entry): void {
  releaseOperationLock(layout, entry);
  discard(layout, storeOf(layout, entry.id).root, unlistedAdminDir(entry));
  journal.clear(entry.id);
}
