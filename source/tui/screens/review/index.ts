import type { Screen } from '../screen.ts';
import { REVIEW_ACTIONS } from './actions.ts';
import { move } from './moving.ts';
import { lastReview, SCREEN } from './review.ts';
import { ReviewScreen } from './screen.tsx';

const SIDEWAYS_CELLS = 40;

export const reviewScreen: Screen = {
  title: SCREEN,
  isUnlisted: true,
  Component: ReviewScreen,
  actions: REVIEW_ACTIONS,
  move(store, distance) {
    const { review } = lastReview(store);
    if (review) move(review, distance);
  },
  moveSideways(store, direction) {
    const { review } = lastReview(store);
    if (review) review.left = Math.max(0, review.left + direction * SIDEWAYS_CELLS);
  },
};
