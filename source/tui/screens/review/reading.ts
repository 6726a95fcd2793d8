import type { Action } from '../../keymap/action.ts';
import type { Store } from '../../store/store.ts';
import { leave } from './follow.ts';
import { load } from './load.ts';
import { scroll, stepFile, stepHunk } from './moving.ts';
import { onReview, onRow } from './on-review.ts';
import { isInDiff, type Review } from './review.ts';
import { nextScope, stepTurn } from './scopes.ts';
import { startSearch, stepMatch } from './search.ts';
import { showMoreContext, toggleViewed, unfold } from './unfold.ts';

const step = (by: 1 | -1) => (store: Store, review: Review) => {
  review.isInFileList = false;
  (review.search ? stepMatch : stepHunk)(store, review, by);
};

const scrolls = (name: string, key: string, help: string, rows: (review: Review) => number) =>
  onReview({ name, keys: [key], help, run: (_store, review) => scroll(review, rows(review)) });

const moves = (name: string, key: string, help: string, by: 1 | -1) =>
  onRow({ name, keys: [key], help, run: (_store, review) => stepFile(review, by) });

export const NEXT_HUNK = onRow({
  name: 'next-hunk',
  keys: ['n'],
  label: 'next',
  help: 'Next hunk, or next match of the search',
  run: step(1),
});

export const MARK_VIEWED = onRow({
  name: 'mark-viewed',
  keys: ['space'],
  label: 'viewed',
  help: 'Mark the file as viewed and go to the next, or unmark it',
  obstacle: ({ row }) => (row && isInDiff(row.file) ? undefined : 'It has no change here.'),
  run: toggleViewed,
});

export const NEXT_SCOPE = onReview({
  name: 'next-scope',
  keys: ['s'],
  label: 'scope',
  help: 'Next scope: all, uncommitted, the last turn, since review',
  run: nextScope,
});

export const FILE_LIST = onRow({
  name: 'file-list',
  keys: ['tab'],
  label: 'files',
  help: 'Go to the list of files, or back',
  run(_store, review) {
    review.isInFileList = !review.isInFileList;
    review.anchor = undefined;
    if (review.isInFileList) review.goToFile(review.row?.file);
  },
});

export const BACK = onReview({
  name: 'back',
  keys: ['esc'],
  label: 'back',
  help: 'Drop the range, else the search, else leave the review',
  run: goBack,
});

/** The keys for looking around that the footer has no room for. Some replace the shared action of their name. */
export const READING: Action[] = [
  onRow({ name: 'previous-hunk', keys: ['N'], help: 'Previous hunk or match', run: step(-1) }),
  moves('next-file', ']', 'Next file', 1),
  moves('previous-file', '[', 'Previous file', -1),
  onRow({
    name: 'unfold',
    keys: ['enter'],
    help: 'Show the lines that are folded here; on a header, fold or unfold the file',
    run(store, review, row) {
      if (!review.isInFileList) return unfold(store, review, row);
      review.isInFileList = false;
      return row.file.isOpen || unfold(store, review, row);
    },
  }),
  onRow({ name: 'more-context', keys: ['+', '='], help: 'More lines around the hunk', run: showMoreContext }),
  onRow({
    name: 'select-range',
    keys: ['v'],
    help: 'Start a range of lines, or drop it',
    obstacle: ({ row }) => (row?.kind === 'code' ? undefined : 'Move to a line of code first.'),
    run(_store, review) {
      review.anchor = review.anchor === undefined ? review.cursor : undefined;
    },
  }),
  onRow({ name: 'filter', keys: ['/'], help: 'Search lines, paths and comments', run: startSearch }),
  onReview({
    name: 'earlier-turn',
    keys: ['<'],
    help: 'The turn before',
    run: (store, review) => stepTurn(store, review, -1),
  }),
  onReview({
    name: 'later-turn',
    keys: ['>'],
    help: 'The turn after',
    run: (store, review) => stepTurn(store, review, 1),
  }),
  onReview({
    name: 'side-by-side',
    keys: ['t'],
    help: 'Two columns, or one',
    run(_store, review) {
      review.wantsSideBySide = !review.isSideBySide;
    },
  }),
  onReview({
    name: 'zoom',
    keys: ['z'],
    help: 'Hide the list of files, or show it',
    run(_store, review) {
      review.hidesFileList = !review.hidesFileList;
      review.isInFileList = false;
    },
  }),
  scrolls('scroll-down', 'J', 'Scroll down', () => 3),
  scrolls('scroll-up', 'K', 'Scroll up', () => -3),
  scrolls('scroll-page-down', 'ctrl-d', 'Down half a page', ({ page }) => Math.ceil(page.down / 2)),
  scrolls('scroll-page-up', 'ctrl-u', 'Up half a page', ({ page }) => -Math.ceil(page.up / 2)),
  onReview({
    name: 'reload',
    keys: ['R', 'ctrl-l'],
    help: 'Show the newest diff',
    run(store, review) {
      store.terminal.refresh();
      return load(store, review);
    },
  }),
];

function goBack(store: Store, review: Review): void {
  if (review.anchor !== undefined) review.anchor = undefined;
  else if (review.isInFileList) review.isInFileList = false;
  else if (review.search) review.search = undefined;
  else leave(store, review);
}
