import type { Intent } from '../../store/journal.ts';
import { recoverChange } from '../checkpoints/change-recovery.ts';
import type { Context } from '../core/context.ts';
import { recoverCreate } from '../lifecycle/create/recovery.ts';
import { finishPurge } from '../lifecycle/purge/steps.ts';
import { recoverRemoval } from '../lifecycle/remove/steps.ts';
import { recoverRestore } from '../lifecycle/restore/steps.ts';
import { dropScratchCheckout } from '../merge/check-recovery.ts';
import { recoverMove } from '../merge/move-target.ts';

/** Hands the intent of a dead process to its operation's own recovery. */
export function finishOrUndo(context: Context, intent: Intent): Promise<void> {
  switch (intent.operation) {
    case 'create':
      return recoverCreate(context, intent);
    case 'remove':
      return recoverRemoval(context, intent);
    case 'restore':
      return recoverRestore(context, intent);
    case 'purge':
      return finishPurge(context, intent.entry);
    case 'change':
      return recoverChange(context, intent);
    case 'check':
      return dropScratchCheckout(context, intent.entry);
    case 'merge':
    case 'undo':
      return recoverMove(context, intent);
  }
}
