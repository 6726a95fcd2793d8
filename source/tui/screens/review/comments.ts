import { CoppiceError } from '../../../model/errors.ts';
import { type Comment, fileAndLines, MAX_COMMENTED_LINES } from '../../../model/review.ts';
import { count } from '../../../model/text.ts';
import { runJob } from '../../actions/run-job.ts';
import { isBusy } from '../../data/sessions.ts';
import { confirm } from '../../dialogs/confirm/index.tsx';
import { TextField } from '../../dialogs/form/fields.ts';
import { Form } from '../../dialogs/form/index.tsx';
import { linesIn, type Row } from '../../diff/file-view.ts';
import type { Store } from '../../store/store.ts';
import { loadComments } from './load.ts';
import { isChange } from './moving.ts';
import type { Review } from './review.ts';

export const unsentOf = ({ comments }: Review) => comments.filter(({ sentAt }) => !sentAt);

export function obstacleToComment(review: Review): string | undefined {
  if (firstChangeUnderHeader(review) >= 0) return undefined;
  const { numbers } = selectedCode(review);
  if (numbers.length === 0) return 'Move to a line of code first.';
  if (numbers.length > MAX_COMMENTED_LINES) return `A comment is on at most ${MAX_COMMENTED_LINES} lines.`;
  const isUnbroken = numbers.every((number, index) => number === (numbers[0] ?? 0) + index);
  return isUnbroken
    ? undefined
    : 'The range crosses lines that are not on show. Unfold them, or choose a shorter one.';
}

export function askForComment(store: Store, review: Review, { file: { diff } }: Row): void {
  const first = firstChangeUnderHeader(review);
  if (first >= 0) {
    review.isInFileList = false;
    review.goTo(first);
  }
  const { numbers, code, onDeleted } = selectedCode(review);
  const place = {
    file: diff.path,
    line: numbers[0] ?? 1,
    endLine: numbers.length > 1 ? numbers.at(-1) : undefined,
  };
  const field = new TextField('Comment', { placeholder: 'ctrl-j starts a new line', multiline: true });
  store.dialogs.open(
    new Form(store, {
      title: `Comment on ${fileAndLines(place)}${onDeleted ? ', deleted' : ''}`,
      isDocked: true,
      fields: [field],
      verb: 'add',
      check() {
        if (!field.value) throw new CoppiceError('usage', 'Write the comment first.');
        review.anchor = undefined;
        return 'Adding the comment';
      },
      async send(options) {
        const seen = { code, blob: diff.blob, onDeleted };
        await store.client.call(
          'comments.add',
          { id: review.worktree.id, ...place, text: field.value, seen },
          options,
        );
        // The comment is safe, so the form must not come back if this fails.
        await loadComments(store, review).catch(() => {});
        return undefined;
      },
    }),
  );
}

export function askToDeleteComment(store: Store, review: Review, comment: Comment): void {
  const remove = () =>
    runJob(store, 'Deleting the comment', async (options) => {
      await store.client.call('comments.delete', { id: review.worktree.id, commentId: comment.id }, options);
      await loadComments(store, review);
      return undefined;
    });
  const title = `Delete the comment on ${fileAndLines(comment)}?`;
  store.dialogs.open(confirm(store, { title, text: comment.text, verb: 'delete', onYes: remove }));
}

export function askToSendComments(store: Store, review: Review): void {
  const { id, name } = review.worktree;
  const unsent = unsentOf(review);
  const session = store.lists.sessionIn(id);
  const send = () =>
    runJob(store, 'Sending the comments', async (options) => {
      const commentIds = unsent.map((comment) => comment.id);
      const { sent } = await store.client.call('comments.send', { id, commentIds }, options);
      await loadComments(store, review);
      const wait = session && isBusy(session) ? ' They wait for the running turn to end.' : '';
      return `Sent ${count(sent, 'comment')} to the agent of ${name}.${wait}`;
    });
  store.dialogs.open(
    confirm(store, {
      title: `Send ${count(unsent.length, 'comment')} to ${session ? `the agent "${session.agentId}"` : 'the default agent'}?`,
      items: unsent.map(
        (comment) => `${fileAndLines(comment)}${comment.outdated ? ' (outdated)' : ''}: ${comment.text}`,
      ),
      verb: 'send',
      keys: ['y', 'enter'],
      onYes: send,
    }),
  );
}

/** A file is entered at its header, where a comment goes to its first changed line. Else -1. */
function firstChangeUnderHeader({ row, rows, cursor, anchor }: Review): number {
  if (row?.kind !== 'header' || anchor !== undefined) return -1;
  for (let at = cursor + 1; rows[at]?.file === row.file; at++) if (isChange(rows[at])) return at;
  return -1;
}

/** The new side of the selection, or the old side if it has only deleted lines. */
function selectedCode({ selection }: Review) {
  const all = selection.flatMap(linesIn);
  const onDeleted = all.every((line) => line.new === undefined);
  const lines = onDeleted ? all : all.filter((line) => line.new !== undefined);
  return {
    onDeleted,
    numbers: lines.map((line) => line.new ?? line.old ?? 0),
    code: lines.map(({ source }) => source.text),
  };
}
