import type { Entry, LandedMerge } from '../../model/entry.ts';
import type { Transaction } from '../../store/registry.ts';

/** A card is done when its worktree is merged, and in review again when that is undone. */
export function noteCardMerged(
  change: Transaction,
  { ownerKind, ownerId = '', commonDir }: Entry,
  landed: Pick<LandedMerge, 'into' | 'commit'> | undefined,
  now: number,
): void {
  const card = ownerKind === 'workboard' ? change.get('cards', ownerId) : undefined;
  if (!card) return;
  const merged = landed && { commonDir, into: landed.into, commit: landed.commit };
  // A running card's own worker gives it its status.
  const status = card.status === 'running' ? card.status : merged ? 'done' : 'review';
  change.put('cards', { ...card, merged, status, reason: undefined, updatedAt: now });
}
