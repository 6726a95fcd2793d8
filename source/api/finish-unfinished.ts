import type { Context } from '../engine/context.ts';
import { endOrphans } from '../store/processes.ts';
import { listFolder } from '../system/files.ts';

/** Deals with whatever a killed Coppice left. Little is loaded unless there is something. */
export async function finishUnfinished(context: Context): Promise<void> {
  const { layout, registry, journal } = context;
  registry.read();
  await endOrphans(context);
  if (listFolder(layout.trash()).length > 0) (await import('../store/trash.ts')).resumeDeletions(layout);
  if (journal.ids().length > 0) await (await import('../engine/recovery.ts')).recoverInterrupted(context);
  if (listFolder(layout.sandboxes()).length > 0)
    await (await import('../engine/agents/sandbox-git.ts')).recoverSandboxes(context);
}
