import { endOrphans } from '../../store/processes.ts';
import { listFolder } from '../../system/files.ts';
import type { Context } from '../core/context.ts';

/** Deals with whatever a killed Coppice left. Little is loaded unless there is something. */
export async function finishUnfinished(context: Context): Promise<void> {
  const { layout, registry, journal } = context;
  registry.read();
  await endOrphans(context);
  if (listFolder(layout.trash()).length > 0) (await import('../../store/trash.ts')).resumeDeletions(layout);
  if (journal.ids().length > 0) await (await import('../core/operation.ts')).recoverInterrupted(context);
  if (listFolder(layout.sandboxes()).length > 0)
    await (await import('../agents/sandbox/git.ts')).recoverSandboxes(context);
}

/** For `Context`. It is loaded late, since it needs every operation's code. */
export const finishOrUndo: Context['finishOrUndo'] = async (context, intent) =>
  (await import('./finish-or-undo.ts')).finishOrUndo(context, intent);

/** For `Context`. A removal lies below sessions, and most find no terminal. */
export const closeTerminals: Context['closeTerminals'] = async (context, entry) => {
  const { listTerminals } = await import('../../store/terminals.ts');
  if (listTerminals(context.layout, entry.id).some(({ isOpen }) => isOpen))
    await (await import('../sessions/live/close.ts')).closeForRemoval(context, entry);
};
