import type { Entry } from '../../model/entry.ts';
import type { Transaction } from '../../store/registry.ts';

/** A card is done when its worktree is merged, and in review again when that is undone. */
export function noteCardMerged(change: Transaction, entry: Entry, isMerged: boolean, now: number): void {
  const card = entry.ownerKind === 'workboard' ? change.get('cards', entry.ownerId ?? '') : undefined;
  // A running card's own worker gives it its status.
  if (!card || card.status === 'running') return;
  change.put('cards', { ...card, status: isMerged ? 'done' : 'review', reason: undefined, updatedAt: now });
}
