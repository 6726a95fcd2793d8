import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { type Comment, fileAndLines } from '../../model/review.ts';
import { printable, printableLine } from '../../model/text.ts';
import { updateReview } from '../../store/reviews.ts';
import type { Context } from '../core/context.ts';
import { listComments } from './comments.ts';

const MAX_QUOTED_LINES = 40;

/**
 * Makes one prompt of the comments not yet sent, or of those among `ids`, and hands it to `deliver`. They are marked
 * first, so that two callers never send one twice, and unmarked if it throws.
 */
export async function sendComments<Result>(
  context: Context,
  entry: Entry,
  ids: readonly string[] | undefined,
  deliver: (prompt: string) => Promise<Result>,
): Promise<Result & { sent: number }> {
  const { layout, host } = context;
  const listed = (await listComments(context, entry)).filter(({ id }) => !ids || ids.includes(id));
  const mark = (wanted: Comment[], sentAt: number | undefined) =>
    updateReview(layout, entry.id, ({ comments }) =>
      wanted.filter(({ id }) => {
        const stored = comments.find((comment) => comment.id === id && !comment.sentAt === Boolean(sentAt));
        return stored && Object.assign(stored, { sentAt });
      }),
    );
  const comments = await mark(listed, host.now());
  if (comments.length === 0) {
    const hint = `Add one with "coppice comment add ${entry.name} FILE:LINE TEXT".`;
    throw new CoppiceError('refused', `"${entry.name}" has no comment that has not been sent.`, hint);
  }
  try {
    return { ...(await deliver(promptOf(comments))), sent: comments.length };
  } catch (error) {
    await mark(comments, undefined);
    throw error;
  }
}

/** It may be pasted into an agent's terminal, so no control character of a file or a name goes with it. */
function promptOf(comments: readonly Comment[]): string {
  const inOrder = comments.toSorted((a, b) =>
    a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1,
  );
  const opening = 'Here are comments from a review of the work in this checkout. Address each one.';
  return printable([opening, ...inOrder.map(describe)].join('\n\n'));
}

function describe(comment: Comment): string {
  const { code, text, onDeleted, outdated } = comment;
  const note = onDeleted
    ? ' (lines that were deleted, by their old numbers)'
    : outdated
      ? ' (as it was: these lines have changed since)'
      : '';
  const more = code.length > MAX_QUOTED_LINES ? [`(and ${code.length - MAX_QUOTED_LINES} more lines)`] : [];
  const quoted = code.slice(0, MAX_QUOTED_LINES).map((line) => `> ${line}`);
  return [`${printableLine(fileAndLines(comment))}${note}`, ...quoted, ...more, '', text].join('\n');
}
