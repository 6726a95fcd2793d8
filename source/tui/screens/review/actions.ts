import { isLive } from '../../../model/entry.ts';
import { runJob } from '../../actions/run-job.ts';
import { UNDO } from '../../actions/shared.ts';
import { previewMerge } from '../../dialogs/merge/index.tsx';
import { PULL_REQUEST } from '../../dialogs/pull-request/action.ts';
import { askToRewind, REWIND } from '../../dialogs/rewind/index.tsx';
import type { Action } from '../../keymap/action.ts';
import type { Store } from '../../store/store.ts';
import {
  askForComment,
  askToDeleteComment,
  askToSendComments,
  obstacleToComment,
  unsentOf,
} from './comments.ts';
import { askToDiscard, selectedHunks } from './discard.ts';
import { edit } from './edit.ts';
import { load, lookForNewer } from './load.ts';
import { onReview, onRow } from './on-review.ts';
import { BACK, FILE_LIST, MARK_VIEWED, NEXT_HUNK, NEXT_SCOPE, READING } from './reading.ts';
import { isInDiff, type Review } from './review.ts';

const unlessLive = ({ worktree }: Review) =>
  isLive(worktree) ? undefined : 'It has been removed. Restore it first.';

/** In the footer's order. */
export const REVIEW_ACTIONS: Action[] = [
  NEXT_HUNK,
  MARK_VIEWED,
  onRow({
    name: 'comment',
    keys: ['c'],
    label: 'comment',
    help: 'Comment on the line or range',
    needs: 'comments.add',
    obstacle: (review) => unlessLive(review) ?? obstacleToComment(review),
    run: askForComment,
  }),
  NEXT_SCOPE,
  FILE_LIST,
  BACK,
  onReview({
    name: 'send-comments',
    keys: ['i'],
    label: 'send',
    help: 'Send the new comments to the agent, as one prompt',
    needs: 'comments.send',
    obstacle: (review) => (unsentOf(review).length > 0 ? unlessLive(review) : 'There is no comment to send.'),
    run: askToSendComments,
  }),
  onRow({
    name: 'delete-comment',
    keys: ['x'],
    help: 'Delete the comment',
    needs: 'comments.delete',
    obstacle: ({ row }) => (row?.kind === 'comment' ? undefined : 'Move to a comment first.'),
    run: (store, review, row) => row.kind === 'comment' && askToDeleteComment(store, review, row.comment),
  }),
  onRow({
    name: 'editor',
    keys: ['e'],
    label: 'editor',
    help: 'Open your editor at the line',
    needs: 'worktrees.enter',
    obstacle: (review) =>
      review.row?.file.diff.change === 'deleted' ? 'The file is deleted.' : unlessLive(review),
    run: edit,
  }),
  onRow({
    name: 'discard-hunk',
    keys: ['d'],
    label: 'discard',
    help: 'Discard the hunk, or those of the range',
    needs: 'review.discard',
    obstacle: (review) => (selectedHunks(review).length > 0 ? unlessLive(review) : 'Move to a hunk first.'),
    run: (store, review, row) => askToDiscard(store, review, row, selectedHunks(review)),
  }),
  onRow({
    name: 'discard-file',
    keys: ['D'],
    help: "Discard the file's whole change",
    needs: 'review.discard',
    obstacle: (review) =>
      review.row && isInDiff(review.row.file) ? unlessLive(review) : 'It has no change here.',
    run: (store, review, row) => askToDiscard(store, review, row),
  }),
  { ...UNDO, label: undefined },
  onReview({
    name: 'finish-review',
    keys: ['f'],
    label: 'finish',
    help: 'Finish the review: "since review" starts from here',
    needs: 'review.done',
    obstacle: (review) =>
      typeof review.scope === 'number'
        ? 'One turn is not all of the work. Change the scope first.'
        : unlessLive(review),
    run: finish,
  }),
  onReview({
    ...REWIND,
    obstacle: unlessLive,
    run: (store, { worktree, scope }) =>
      askToRewind(store, worktree, typeof scope === 'number' ? scope : undefined),
  }),
  onReview({
    name: 'merge',
    keys: ['m'],
    label: 'merge',
    help: 'Merge it, after a dry run',
    needs: 'worktrees.merge',
    obstacle: (review) =>
      review.hasNewer ? 'A merge would land the newer diff. Read that first.' : unlessLive(review),
    run: (store, { worktree }) => previewMerge(store, worktree),
  }),
  onReview({
    ...PULL_REQUEST,
    obstacle: unlessLive,
    run: (store, { worktree }) => PULL_REQUEST.run(store, worktree),
  }),
  ...READING,
];

function finish(store: Store, review: Review): Promise<void> {
  const { worktree, scope } = review;
  return runJob(store, 'Finishing the review', async (options) => {
    await lookForNewer(store, review);
    const seen = { scope, stamp: review.diff?.stamp ?? '' };
    await store.client.call('review.done', { id: worktree.id, seen }, options);
    if (scope === 'since-review') await load(store, review);
    const unsent =
      unsentOf(review).length > 0 ? ` ${store.keymap.keyOf('send-comments')} sends your comments.` : '';
    return `${worktree.name} is reviewed up to here.${unsent}`;
  });
}
