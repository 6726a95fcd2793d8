import type { Entry } from '../../model/entry.ts';
import { updateReview } from '../../store/reviews.ts';
import type { Context } from '../core/context.ts';

const MAX_MARKS = 20_000;

/** The mark is on one version of a file's diff, so it clears when the file changes. */
export function markViewed(
  { layout }: Context,
  entry: Entry,
  version: string,
  isViewed: boolean,
): Promise<void> {
  return updateReview(layout, entry.id, (review) => {
    const others = review.viewed.filter((marked) => marked !== version);
    review.viewed = isViewed ? [...others, version].slice(-MAX_MARKS) : others;
  });
}
