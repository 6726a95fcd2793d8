import { basename, join } from 'node:path';
import { isTrash } from '../../model/names.ts';
import { DAY_MS } from '../../model/text.ts';
import type { Layout } from '../../store/layout.ts';
import { abandonedScratch } from '../../store/scratch.ts';
import { discard, emptyTrash } from '../../store/trash.ts';
import { exists, listFolder } from '../../system/files.ts';
import { holdsOnlyLeftovers, LEFTOVERS, moveLeftoversAside } from '../checkout/leftovers.ts';
import { FROM_SETUP } from '../checkout/rescue.ts';
import type { Context } from '../core/context.ts';
import { deleteDeadLeases } from '../core/leases.ts';
import { withPathsLocked } from '../core/operation.ts';
import { dropIdleSpares } from '../spares/warm.ts';

/** Deletes only leftovers that are provably ours and hold no work. */
export async function sweepOrphans(context: Context, dryRun: boolean) {
  const { layout, host, config } = context;
  const { unknown, vacant } = await unknownFolders(context);
  const expiry = host.now() - config.cleanup.snapshot_days * DAY_MS;
  const leftovers = [
    ...abandonedScratch(layout),
    ...amongCheckouts(layout).filter(isTrash),
    ...listFolder(layout.rescued())
      .filter((name) => expires(name) && Number.parseInt(name, 10) < expiry)
      .map((name) => layout.rescued(name)),
  ];
  if (!dryRun) {
    emptyTrash(layout);
    deleteDeadLeases(layout);
    discard(layout, ...leftovers);
    for (const folder of vacant) {
      // A create or a restore may have taken the path since.
      const clear = async () => isUnaccounted(context)(folder.path) && moveLeftoversAside(context, folder);
      await withPathsLocked(context, [folder.path], clear);
    }
  }
  const why = 'Coppice has no record of it, and it may hold work';
  return {
    deleted: leftovers.length + vacant.length + (await dropIdleSpares(context, dryRun)),
    spared: unknown.map((name) => ({ name, why })),
  };
}

/** Whether a folder in `rescued` holds nobody's work, and so goes when a snapshot of its age would. */
export const expires = (name: string): boolean => name.endsWith(FROM_SETUP) || name.endsWith(LEFTOVERS);

/**
 * What lies among the checkouts and snapshots that no record or operation accounts for.
 * The `vacant` ones are empty, or hold only ignored files.
 */
export async function unknownFolders(context: Context) {
  const found = amongCheckouts(context.layout).filter((path) => !isTrash(path));
  const folders = found.filter(isUnaccounted(context)).map((path) => folderAt(context, path));
  const vacant: typeof folders = [];
  for (const folder of folders) {
    // What cannot be read may hold anything.
    if (await holdsOnlyLeftovers(context, folder).catch(() => false)) vacant.push(folder);
  }
  return { vacant, unknown: folders.filter((folder) => !vacant.includes(folder)).map(({ path }) => path) };
}

/** Only a worktree that was removed from there says what is ignored. A snapshot's files are ignored, and are work. */
function folderAt({ registry }: Context, path: string) {
  const removed = registry.read().worktrees.findLast((entry) => entry.path === path);
  return removed ?? { name: basename(path), path };
}

function isUnaccounted({ layout, registry, journal }: Context): (path: string) => boolean {
  // Read in the order in which an operation writes them, so that one under way is always seen.
  const pending = journal.pending().map(({ entry }) => entry);
  const entries = registry.read().worktrees;
  const known = new Set([
    ...pending.flatMap(({ id, path }) => [path, layout.snapshots(id)]),
    ...entries.map(({ id, path, removedAt }) => (removedAt === undefined ? path : layout.snapshots(id))),
  ]);
  return (path) => !known.has(path) && !pending.some(({ id }) => path.endsWith(id)) && exists(path);
}

function amongCheckouts(layout: Layout): string[] {
  const within = (folder: string) => listFolder(folder).map((name) => join(folder, name));
  return [...within(layout.worktrees()).flatMap(within), ...within(layout.snapshots())];
}
