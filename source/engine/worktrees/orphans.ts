import { join } from 'node:path';
import { isTrash } from '../../model/names.ts';
import { DAY_MS } from '../../model/text.ts';
import type { Layout } from '../../store/layout.ts';
import { abandonedScratch } from '../../store/scratch.ts';
import { discard, emptyTrash } from '../../store/trash.ts';
import { listFolder, lstat } from '../../system/files.ts';
import type { Context } from '../context.ts';
import { withPlaces } from '../recovery.ts';
import { dropIdleSpares } from '../spares/warm.ts';
import { deleteDeadHolds } from './holds.ts';
import { deleteIfEmpty, FROM_SETUP } from './rescue.ts';

/** Deletes only leftovers that are provably ours and hold no work. */
export async function sweepOrphans(context: Context, dryRun: boolean) {
  const { layout, host, config } = context;
  const unknown = unknownFolders(context);
  const empty = unknown.filter((path) => isEmptyFolder(path));
  const expiry = host.now() - config.cleanup.snapshot_days * DAY_MS;
  const leftovers = [
    ...abandonedScratch(layout),
    ...amongCheckouts(layout).filter(isTrash),
    ...listFolder(layout.rescued())
      .filter((name) => name.endsWith(FROM_SETUP) && Number.parseInt(name, 10) < expiry)
      .map((name) => layout.rescued(name)),
  ];
  if (!dryRun) {
    emptyTrash(layout);
    deleteDeadHolds(layout);
    discard(layout, ...leftovers);
    for (const path of empty) await withPlaces(context, [path], async () => deleteIfEmpty(path));
  }
  const why = 'Coppice has no record of it, and it may hold work';
  return {
    deleted: leftovers.length + empty.length + (await dropIdleSpares(context, dryRun)),
    spared: unknown.filter((path) => !empty.includes(path)).map((name) => ({ name, why })),
  };
}

/** What lies among the checkouts and snapshots that no record or operation accounts for. */
export function unknownFolders({ layout, registry, journal }: Context): string[] {
  const found = amongCheckouts(layout).filter((path) => !isTrash(path));
  // Read in the order in which an operation writes them, so that one under way is always seen.
  const pending = journal.pending().map(({ entry }) => entry);
  const entries = registry.read().worktrees;
  const known = new Set([
    ...pending.flatMap(({ id, path }) => [path, layout.snapshots(id)]),
    ...entries.map(({ id, path, removedAt }) => (removedAt === undefined ? path : layout.snapshots(id))),
  ]);
  return found.filter(
    (path) => !known.has(path) && !pending.some(({ id }) => path.endsWith(id)) && lstat(path),
  );
}

function amongCheckouts(layout: Layout): string[] {
  const within = (folder: string) => listFolder(folder).map((name) => join(folder, name));
  return [...within(layout.worktrees()).flatMap(within), ...within(layout.snapshots())];
}

function isEmptyFolder(path: string): boolean {
  try {
    return lstat(path)?.isDirectory() === true && listFolder(path).length === 0;
  } catch {
    // What cannot be read may hold anything.
    return false;
  }
}
