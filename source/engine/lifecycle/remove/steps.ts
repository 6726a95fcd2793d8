import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { writeLock } from '../../../git/admin-folder.ts';
import { countUnshared } from '../../../git/history.ts';
import { branchTip, HEADS } from '../../../git/refs.ts';
import type { Entry } from '../../../model/entry.ts';
import { hasCode, messageOf } from '../../../model/errors.ts';
import { pinRefsFor, snapshotRefFor } from '../../../model/names.ts';
import { count } from '../../../model/text.ts';
import type { Removal, RemovalReason } from '../../../model/worktree.ts';
import { deleteCheckoutNotes } from '../../../store/checkout-notes.ts';
import type { RemoveIntent } from '../../../store/journal.ts';
import { readManifest, storeOf } from '../../../store/manifest.ts';
import { endDaemons } from '../../../store/processes.ts';
import { discard } from '../../../store/trash.ts';
import { exists } from '../../../system/files.ts';
import { programsWorkingIn } from '../../../system/process-users.ts';
import { landedElsewhere } from '../../branches/divergence.ts';
import { clearStaleRefLocks, deleteBranch, isOwnBranch } from '../../branches/own-branch.ts';
import { expectNotMoved } from '../../checkout/moved.ts';
import { ensureRegistered, whyStranded } from '../../checkout/repair.ts';
import { moveIntoPlace, rescuer } from '../../checkout/rescue.ts';
import { unlistedAdminDir, unregister } from '../../checkout/unregister.ts';
import { expectRepository, gitOf } from '../../core/checkout.ts';
import { type Context, uninterruptible } from '../../core/context.ts';
import { expectUnlocked, lockReasonFor, releaseOperationLock } from '../../core/leases.ts';
import { withRepository } from '../../core/locks.ts';
import { stage } from '../../core/stage.ts';
import { copyAhead, moveToStore } from '../../snapshots/move-to-store.ts';
import { takeSnapshot } from '../../snapshots/take.ts';
import { deleteSnapshotRefs } from '../purge/steps.ts';
import { reportPrograms, reportSnapshot } from './report.ts';
import { removeStranded } from './stranded.ts';

// Move the folder aside, snapshot it, record the removal, and only then take it apart.
// Before the record is written a crash is undone by one rename; after it, the rest can be repeated.

export type RemovalCause = {
  reason: RemovalReason;
  /** Only a person may start the clock on commits that exist nowhere else. */
  byPerson: boolean;
  force?: boolean;
};

const asidePath = ({ path, id }: Entry) => join(dirname(path), `.${basename(path)}.removing-${id}`);

/** The caller has locked the worktree's path. */
export async function removeLocked(context: Context, seen: Entry, cause: RemovalCause): Promise<Removal> {
  expectUnlocked(context.layout, seen);
  await expectNotMoved(context, seen);
  const { reason, byPerson, force } = cause;
  const why = await whyStranded(context, seen);
  if (why) return removeStranded(context, seen, { why, force });
  await endDaemons(context.layout, seen.id);
  const removed = {
    removedAt: context.host.now(),
    snapshotRef: snapshotRefFor(seen.id),
    removal: { reason, byPerson },
  };
  let intent: RemoveIntent = { operation: 'remove', entry: { ...seen, ...removed }, places: [seen.path] };
  let snapshotError: string | undefined;
  const programs = await programsWorkingIn(seen.path).catch(() => []);
  try {
    const entry = { ...(await ensureRegistered(context, seen)), ...removed };
    intent = { ...intent, entry, keepBranch: await whyKeepBranch(context, entry, cause) };
    await snapshotAside(context, intent);
    await context.registry.update((change) => change.put('worktrees', entry));
  } catch (error) {
    await recoverRemoval(uninterruptible(context), intent).catch((failure) =>
      context.notify('warning', messageOf(failure)),
    );
    if (hasCode(error, 'registry-damaged', 'newer-format') || context.signal?.aborted) throw error;
    snapshotError = messageOf(error);
    if (context.registry.get('worktrees', seen.id)?.removedAt === removed.removedAt) {
      return { removed: true, snapshotRef: removed.snapshotRef, ...reportPrograms(context, seen, programs) };
    }
    if (!force) return { removed: false, snapshotError };
    intent = { ...intent, withoutSnapshot: true, keepBranch: 'there is no snapshot' };
    context.journal.write(intent);
    await context.registry.update((change) => change.delete('worktrees', seen.id));
  }
  const result = await report(uninterruptible(context), intent, snapshotError);
  return { ...result, ...reportPrograms(context, seen, programs) };
}

export async function recoverRemoval(context: Context, intent: RemoveIntent): Promise<void> {
  const { id, branch } = intent.entry;
  if (!context.journal.read(id)) return;
  const recorded = context.registry.get('worktrees', id);
  await clearStaleRefLocks(intent.entry, [snapshotRefFor(id), `${pinRefsFor(id)}commit`, HEADS + branch]);
  if (recorded && recorded.removedAt === undefined) await putBack(context, recorded);
  else await takeApart(context, intent);
}

async function whyKeepBranch(context: Context, entry: Entry, { byPerson }: RemovalCause) {
  if (!(await isOwnBranch(context, entry))) return 'Coppice did not make it';
  if (byPerson) return undefined;
  const git = gitOf(context, entry);
  const tip = await branchTip(git, entry.branch);
  const unique = tip ? await countUnshared(git, [tip], { branchesExcept: [entry.branch] }) : 0;
  if (!tip || unique === 0 || (await landedElsewhere(context, entry, tip))) return undefined;
  return `it has ${count(unique, 'commit')} found nowhere else`;
}

async function snapshotAside(context: Context, intent: RemoveIntent): Promise<void> {
  const { entry } = intent;
  context.notify('progress', `Taking a snapshot of ${entry.name}`);
  // A live worktree has no store, unless a rebuilt registry has lost track of one.
  const { root } = storeOf(context.layout, entry.id);
  if (exists(root)) await rescuer(context, entry.name)(root, '');
  context.journal.write(intent);
  // While the folder is away, the lock keeps `git worktree prune` off.
  writeLock(entry.adminDir, lockReasonFor(process.pid));
  const aside = exists(entry.path) ? asidePath(entry) : undefined;
  if (aside) fs.renameSync(entry.path, aside);
  await stage(context, 'snapshot', entry, async () => {
    const keepsBranch = intent.keepBranch !== undefined;
    const manifest = await takeSnapshot(context, entry, { folder: aside, keepsBranch });
    await copyAhead(context.layout, manifest, { checkout: asidePath(entry), adminDir: entry.adminDir });
  });
  context.signal?.throwIfAborted();
}

async function putBack(context: Context, entry: Entry): Promise<void> {
  if (exists(asidePath(entry))) await moveIntoPlace(context, asidePath(entry), entry);
  releaseOperationLock(context.layout, entry);
  discard(context.layout, storeOf(context.layout, entry.id).root);
  if (!entry.snapshotRef) await tryToDeleteSnapshotRefs(context, entry);
  context.journal.clear(entry.id);
}

async function report(
  context: Context,
  intent: RemoveIntent,
  snapshotError: string | undefined,
): Promise<Removal> {
  const { entry } = intent;
  const result: Removal = snapshotError
    ? { removed: true, snapshotError }
    : { removed: true, snapshotRef: entry.snapshotRef };
  try {
    const judge = () => ({ detail: entry.removal?.reason });
    const { manifest, why } = await stage(context, 'cleanup', entry, () => takeApart(context, intent), judge);
    const snapshot = manifest && (await reportSnapshot(context, manifest));
    if (why) context.notify('info', `Kept the branch ${entry.branch}: ${why}.`);
    return {
      ...result,
      ...snapshot,
      ...(why && { keptBranch: { name: entry.branch, why } }),
    };
  } catch (error) {
    context.notify('warning', `The next command will finish removing "${entry.name}": ${messageOf(error)}`);
    return result;
  }
}

async function takeApart(context: Context, { entry, withoutSnapshot, keepBranch }: RemoveIntent) {
  const { layout } = context;
  const planned = withoutSnapshot ? undefined : readManifest(layout, entry.id);
  if (planned) expectRepository(entry);
  const tip = planned
    ? planned.branches.find(({ name }) => name === entry.branch)?.tip
    : await branchTip(gitOf(context, entry), entry.branch).catch(() => undefined);
  const why = await withRepository(context, entry.commonDir, async () => {
    unregister(entry);
    return tip && (keepBranch ?? deleteBranch(context, entry, entry.branch, tip));
  });
  const manifest =
    planned &&
    (await moveToStore(layout, planned, { checkout: asidePath(entry), adminDir: unlistedAdminDir(entry) }));
  if (!manifest) await tryToDeleteSnapshotRefs(context, entry);
  discard(
    layout,
    asidePath(entry),
    unlistedAdminDir(entry),
    ...(manifest ? [] : [entry.path, layout.checkpoints(entry.id)]),
  );
  deleteCheckoutNotes(layout, entry.id);
  context.journal.clear(entry.id);
  return { manifest, why };
}

/** A full disk is worth another try. Any other obstacle may last, and stray refs do no harm. */
async function tryToDeleteSnapshotRefs(context: Context, entry: Entry): Promise<void> {
  await deleteSnapshotRefs(context, entry).catch((error) => {
    if (/no space left|quota exceeded/i.test(messageOf(error))) throw error;
  });
}
