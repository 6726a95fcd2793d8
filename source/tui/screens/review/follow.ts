import { isLive } from '../../../model/entry.ts';
import type { Row } from '../../diff/file-view.ts';
import type { Undoable } from '../../store/jobs.ts';
import type { Store } from '../../store/store.ts';
import { load } from './load.ts';
import { type Review, SCREEN } from './review.ts';

const lastAct = (): { act?: Undoable } => ({});

export const leave = ({ view }: Store, { worktree }: Review) =>
  view.show(isLive(worktree) ? 'Worktrees' : 'Snapshots', worktree.id);

/** The reader's own rewind or undo shows at once, and a merge or removal ends the review. */
export function followWorktree(store: Store, review: Review): void {
  const { lists, jobs, view } = store;
  if (view.screen !== SCREEN) return;
  const now = lists.worktrees.find(({ id }) => id === review.worktree.id);
  if (!now || isLive(now) !== isLive(review.worktree)) {
    view.show('Worktrees');
    store.changed();
    return;
  }
  const seen = store.stateOf(lastAct);
  if (seen.act === jobs.undoable || jobs.running.length > 0) return;
  const undone = seen.act?.what === 'discard' && !jobs.undoable && review.discarded;
  seen.act = jobs.undoable;
  if (review.diff) void reload(store, review, undone || undefined);
}

async function reload(store: Store, review: Review, backTo: Row | undefined): Promise<void> {
  await load(store, review);
  if (!backTo) return;
  review.goToRowLike(backTo);
  store.redraw.now();
}
