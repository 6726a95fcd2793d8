import type { Row } from '../../diff/file-view.ts';
import type { Action } from '../../keymap/action.ts';
import type { Store } from '../../store/store.ts';
import { lastReview, type Review } from './review.ts';

type On<Run> = Omit<Action, 'run' | 'obstacle'> & { obstacle?(review: Review): string | undefined; run: Run };

/** Makes an action on the open review. */
export const onReview = (action: On<(store: Store, review: Review) => unknown>): Action => ({
  ...action,
  obstacle(store) {
    const { review } = lastReview(store);
    return review ? action.obstacle?.(review) : 'No review is open.';
  },
  run(store) {
    const { review } = lastReview(store);
    return review && action.run(store, review);
  },
});

/** Makes an action on the cursor's row. */
export const onRow = (action: On<(store: Store, review: Review, row: Row) => unknown>): Action =>
  onReview({
    ...action,
    obstacle: (review) => (review.row ? action.obstacle?.(review) : 'No file is on show.'),
    run: (store, review) => review.row && action.run(store, review, review.row),
  });
