import { HEADS } from '../../../git/refs.ts';
import type { Entry } from '../../../model/entry.ts';
import { deleteCheckoutNotes } from '../../../store/checkout-notes.ts';
import type { CreateIntent } from '../../../store/journal.ts';
import { discard } from '../../../store/trash.ts';
import { clearStaleRefLocks, takeBackBranch } from '../../branches/own-branch.ts';
import { deleteIfEmpty } from '../../checkout/rescue.ts';
import { unregister } from '../../checkout/unregister.ts';
import { expectRepository, registrationOf } from '../../core/checkout.ts';
import type { Context } from '../../core/context.ts';
import { withRepository } from '../../core/locks.ts';
import { pinWork, rescueFiles } from './rescue.ts';

/**
 * Takes back all that a failed create made, and nothing that was there before. Repeatable.
 * If anything was done there meanwhile, returns where that is now.
 */
export async function undoCreate(context: Context, planned: Entry): Promise<string | undefined> {
  const kept: string[] = [];
  if (!context.registry.get('worktrees', planned.id)) {
    const adminDir = registrationOf(planned);
    const entry = { ...planned, adminDir: adminDir ?? planned.adminDir };
    kept.push(...(await rescueFiles(context, entry, { isRegistered: adminDir !== undefined })));
    await withRepository(context, entry.commonDir, async () => {
      kept.push(...(await pinWork(context, entry, adminDir)));
      deleteIfEmpty(entry.path);
      discard(context.layout, unregister(entry));
      await takeBackBranch(context, entry, entry.branch, { evenIfMoved: true });
    });
    deleteCheckoutNotes(context.layout, entry.id);
  }
  context.journal.clear(planned.id);
  return kept.length > 0 ? kept.join(' ') : undefined;
}

export async function recoverCreate(context: Context, { entry }: CreateIntent): Promise<void> {
  expectRepository(entry);
  await clearStaleRefLocks(entry, [HEADS + entry.branch]);
  const kept = await undoCreate(context, entry);
  if (kept) context.notify('warning', `"${entry.name}" was never finished. ${kept}`);
}
