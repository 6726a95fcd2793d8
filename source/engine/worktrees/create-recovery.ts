import { readTree, withScratchIndex } from '../../git/index-file.ts';
import { listTree } from '../../git/objects.ts';
import { HEADS } from '../../git/refs.ts';
import { readStatus } from '../../git/status.ts';
import type { Entry } from '../../model/entry.ts';
import { deleteCheckoutNotes, readCheckoutNotes } from '../../store/checkout-notes.ts';
import type { CreateIntent } from '../../store/journal.ts';
import { withScratch } from '../../store/scratch.ts';
import { discard } from '../../store/trash.ts';
import { exists } from '../../system/files.ts';
import { onDisk } from '../../system/raw-path.ts';
import { readFolder, walk } from '../../system/trees.ts';
import type { Context } from '../context.ts';
import { withRepository } from '../exclusive.ts';
import { cacheTest } from './caches.ts';
import { expectRepository, gitIn, registrationOf } from './checkout.ts';
import { clearStaleRefLocks, takeBackBranch } from './own-branch.ts';
import { hasChanged } from './provision.ts';
import { removeHeld } from './remove-steps.ts';
import { deleteIfEmpty } from './rescue.ts';
import { unregister } from './unregister.ts';

/** Takes back all that a failed create made, and nothing that was there before. */
export async function undoCreate(context: Context, entry: Entry, { afterCrash = false } = {}): Promise<void> {
  if (!context.registry.get('worktrees', entry.id)) {
    await withRepository(context, entry.commonDir, async () => {
      const adminDir = registrationOf(entry);
      if (adminDir) discard(context.layout, entry.path);
      else deleteIfEmpty(entry.path);
      discard(context.layout, unregister({ ...entry, adminDir: adminDir ?? entry.adminDir }));
      await takeBackBranch(context, entry, entry.branch, { evenIfMoved: !afterCrash });
    });
    deleteCheckoutNotes(context.layout, entry.id);
  }
  context.journal.clear(entry.id);
}

/** Someone may have worked in the half-made worktree since the crash: then it is snapshotted, not just deleted. */
export async function settleCreate(context: Context, { entry: planned }: CreateIntent): Promise<void> {
  expectRepository(planned);
  await clearStaleRefLocks(planned, [HEADS + planned.branch]);
  const adminDir = registrationOf(planned);
  const entry = adminDir && exists(planned.path) && { ...planned, adminDir };
  if (!entry || context.registry.get('worktrees', entry.id) || !(await holdsWork(context, entry))) {
    return undoCreate(context, planned, { afterCrash: true });
  }
  await context.registry.update((change) => change.put('worktrees', entry));
  await removeHeld(context, entry, { reason: 'interrupted', byPerson: false });
  context.notify(
    'warning',
    `"${entry.name}" was never finished, but held files of its own; "coppice restore ${entry.id}" has them.`,
  );
}

function holdsWork(context: Context, entry: Entry): Promise<boolean> {
  return withScratch(context.layout, async (scratch) => {
    const git = withScratchIndex(gitIn(context, entry).withoutHooks(), scratch);
    await readTree(git, entry.baseCommit);
    const { head, unstaged } = await readStatus(git, { intoSubmodules: false });
    if (head !== entry.baseCommit || unstaged.some((path) => exists(onDisk(entry.path, path)))) return true;

    const tracked = (await listTree(git, entry.baseCommit)).map(({ path }) => path);
    const { provisioned } = readCheckoutNotes(context.layout, entry.id);
    // A file with no mode on record was still being copied.
    if (provisioned.some((file) => file.mode !== 0 && hasChanged(entry.path, file))) return true;
    const expected = new Set(['.git', ...tracked, ...provisioned.map(({ path }) => path)]);
    const isCache = cacheTest(context.config);
    let found = false;
    await walk(entry.path, (path, item) => {
      if (item.isDirectory()) return !found && !isCache(path, readFolder(entry.path, path));
      found ||= !expected.has(path.replace(/\.coppice-draft$/, ''));
      return undefined;
    });
    return found;
  });
}
