import { dirname } from 'node:path';
import type { Entry } from '../../model/entry.ts';
import { deleteCheckoutNotes } from '../../store/checkout-notes.ts';
import { endDaemons } from '../../store/processes.ts';
import { discard } from '../../store/trash.ts';
import { unregister } from '../checkout/unregister.ts';
import { registrationOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { withRepository } from '../core/locks.ts';

/** Ends a check, or what a crash left of one. */
export async function dropScratchCheckout(context: Context, scratch: Entry): Promise<void> {
  await endDaemons(context.layout, scratch.id);
  await withRepository(context, scratch.commonDir, async () => {
    const adminDir = registrationOf(scratch) ?? scratch.adminDir;
    discard(context.layout, unregister({ ...scratch, adminDir }), dirname(scratch.path));
  });
  deleteCheckoutNotes(context.layout, scratch.id);
  context.journal.clear(scratch.id);
}
