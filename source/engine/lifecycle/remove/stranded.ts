import { randomUUID } from 'node:crypto';
import type { Entry } from '../../../model/entry.ts';
import type { Removal } from '../../../model/worktree.ts';
import { deleteCheckoutNotes } from '../../../store/checkout-notes.ts';
import { moveToStateFolder } from '../../../store/other-disk.ts';
import { endDaemons } from '../../../store/processes.ts';
import { discard } from '../../../store/trash.ts';
import { exists } from '../../../system/files.ts';
import { programsWorkingIn } from '../../../system/process-users.ts';

import type { Context } from '../../core/context.ts';
import { logEvent } from '../../core/stage.ts';
import { reportPrograms } from './report.ts';

/**
 * A worktree whose repository is gone or replaced can have no snapshot, so its folder is kept as it is.
 * The folder moves before the record goes: a crash between them loses nothing.
 */
export async function removeStranded(
  context: Context,
  entry: Entry,
  { why, force }: { why: string; force?: boolean },
): Promise<Removal> {
  const { layout, host } = context;
  const hasFiles = exists(entry.path);
  if (!force) {
    const forced = hasFiles ? `moves its files to ${layout.rescued()}` : 'drops its record';
    const next = `If the repository has moved, run "coppice doctor --fix" in it. Otherwise "coppice remove ${entry.id.slice(0, 8)} --force" ${forced}.`;
    return { removed: false, snapshotError: `${why}. ${next}` };
  }
  await endDaemons(layout, entry.id);
  const programs = await programsWorkingIn(entry.path);
  const rescuedTo = layout.rescued(`${host.now()}-${entry.name}-${randomUUID().slice(0, 4)}`);
  if (hasFiles) {
    await moveToStateFolder(layout, entry.path, rescuedTo);
    context.notify('warning', `All the files of "${entry.name}" are now in ${rescuedTo}.`);
  }
  await context.registry.update((change) => change.delete('worktrees', entry.id));
  deleteCheckoutNotes(layout, entry.id);
  discard(layout, layout.checkpoints(entry.id));
  logEvent(context, 'cleanup', entry, { detail: why });
  return {
    removed: true,
    snapshotError: why,
    ...(hasFiles && { rescuedTo }),
    ...reportPrograms(context, entry, programs),
  };
}
