import { type Entry, isLive } from '../../model/entry.ts';
import { hasCode, messageOf } from '../../model/errors.ts';
import { count } from '../../model/text.ts';
import type { Layout } from '../../store/layout.ts';
import { intactManifest, storeOf } from '../../store/manifest.ts';
import { readCopies } from '../../store/record-copies.ts';
import { EMPTY_REGISTRY, type RegistryData } from '../../store/registry-file.ts';
import { exists, listFolder } from '../../system/files.ts';
import { faultOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { type Problem, RUN_FIX } from './problem.ts';

/** A registry from a newer version is not damaged, and is never rebuilt. */
export function checkRegistry(context: Context): Problem[] {
  try {
    context.registry.read();
    return [];
  } catch (error) {
    if (!hasCode(error, 'registry-damaged')) throw error;
    const mend = async () => {
      const kept = await context.registry.rebuild(() => gather(context), context.host.now());
      const found = count(context.registry.read().worktrees.length, 'worktree');
      return `Rebuilt it with ${found}.${kept ? ` The damaged file is kept as ${kept}.` : ''}`;
    };
    return [{ subject: 'registry.json', problem: messageOf(error), remedy: RUN_FIX, mend }];
  }
}

/** A record's copy may be one change behind, so what is on disk has the last word. */
function gather({ layout, journal }: Context): RegistryData {
  const entries = new Map(readCopies(layout, 'worktrees').map((entry) => [entry.id, entry]));
  const pending = new Map(journal.pending().map((intent) => [intent.entry.id, intent]));
  for (const id of listFolder(layout.snapshots())) {
    const intent = pending.get(id);
    const saved = intactManifest(layout, id)?.entry;
    const copy = entries.get(id);
    // A removal that has begun to fill the store was recorded, and cannot be undone by a rename.
    const isMovingToStore =
      exists(storeOf(layout, id).files) ||
      exists(storeOf(layout, id).admin) ||
      !exists(saved?.adminDir ?? '');
    const wasRemoved = intent
      ? (intent.operation === 'remove' && isMovingToStore) || (intent.operation === 'restore' && !copy)
      : !copy || !isLive(copy) || faultOf(copy);
    if (saved && wasRemoved && (!copy || isLive(copy))) entries.set(id, saved);
  }
  for (const intent of pending.values()) {
    // With no record to put it back to, it would be taken apart.
    if (intent.operation === 'remove' && !entries.has(intent.entry.id))
      entries.set(intent.entry.id, asLive(intent.entry));
  }
  for (const entry of entries.values()) {
    if (!pending.has(entry.id) && wasRestored(layout, entry)) entries.set(entry.id, asLive(entry));
  }
  return {
    ...EMPTY_REGISTRY,
    worktrees: [...entries.values()].sort((a, b) => a.createdAt - b.createdAt),
    sessions: readCopies(layout, 'sessions'),
    cards: readCopies(layout, 'cards'),
  };
}

/** Whether a worktree that is on record as removed is back in its place. */
export function wasRestored(layout: Layout, entry: Entry): boolean {
  return (
    !isLive(entry) &&
    !exists(layout.snapshots(entry.id)) &&
    exists(layout.checkouts(entry.id)) &&
    !faultOf(entry)
  );
}

export const asLive = (entry: Entry): Entry => ({ ...entry, removedAt: undefined, removal: undefined });
