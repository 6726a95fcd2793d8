import { ignoredAmong } from '../../git/index-file.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { type Comment, linesOf, quotedLine } from '../../model/review.ts';
import { count, formatSize } from '../../model/text.ts';
import { blobNameOf, readReview, type StoredComment, updateReview } from '../../store/reviews.ts';
import { toRaw } from '../../system/raw-path.ts';
import { expectSound, gitIn } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { provisionedPaths } from '../setup/provision.ts';
import { blobOf, contentOf } from './content.ts';
import { MAX_FILE_BYTES } from './file-diffs.ts';
import { findBlock, followComments } from './follow.ts';

export type NewComment = Pick<Comment, 'file' | 'line' | 'endLine' | 'text'> & {
  /** What the writer had on the screen, since the file may have changed meanwhile. */
  seen?: { code: string[]; blob?: string; onDeleted?: boolean };
};

type Anchor = Omit<StoredComment, 'id' | 'file' | 'text' | 'blob' | 'endLine'> & { content?: Buffer };

export async function addComment(context: Context, entry: Entry, request: NewComment): Promise<Comment> {
  const { file, text, seen } = request;
  expectSound(entry);
  const { content, ...anchor } = await (seen
    ? anchorAsSeen(context, entry, request, seen)
    : anchorAsItIs(context, entry, request));
  const endLine = anchor.code.length > 1 ? anchor.line + anchor.code.length - 1 : undefined;
  const blob = content && blobNameOf(content);
  const stored = await updateReview(
    context.layout,
    entry.id,
    (review) => {
      const comment = { id: String(++review.lastComment), file, ...anchor, endLine, text, blob };
      review.comments.push(comment);
      return comment;
    },
    content,
  );
  return (await followComments(context, entry, [stored]))[0] ?? stored;
}

/** In the order in which they were written, each where its lines are now. */
export function listComments(context: Context, entry: Entry): Promise<Comment[]> {
  return followComments(context, entry, readReview(context.layout, entry.id).comments);
}

export function deleteComment({ layout }: Context, entry: Entry, id: string): Promise<void> {
  return updateReview(layout, entry.id, ({ comments }) => {
    const index = comments.findIndex((comment) => comment.id === id);
    if (index >= 0) return void comments.splice(index, 1);
    const hint = `"coppice comment list ${entry.name}" shows them all.`;
    throw new CoppiceError('not-found', `"${entry.name}" has no comment ${id}.`, hint);
  });
}

async function anchorAsItIs(context: Context, entry: Entry, request: NewComment): Promise<Anchor> {
  const { file, line, endLine = line } = request;
  const content = await reviewableContent(context, entry, file);
  if (!content) {
    const hint = `Give a path from the worktree's root, of a file of at most ${formatSize(MAX_FILE_BYTES)}.`;
    throw new CoppiceError('not-found', `"${entry.name}" has no file ${file} to comment on.`, hint);
  }
  if (content.subarray(0, 8000).includes(0))
    throw new CoppiceError('refused', `${file} is binary, so it has no lines to comment on.`);
  const lines = linesOf(content.toString());
  if (endLine > lines.length)
    throw new CoppiceError(
      'not-found',
      `${file} has no line ${endLine}: it has ${count(lines.length, 'line')}.`,
    );
  return { content, line, code: lines.slice(line - 1, endLine).map(quotedLine) };
}

/** What was typed is kept even if its lines have gone by now. */
async function anchorAsSeen(
  context: Context,
  entry: Entry,
  { file, line }: NewComment,
  { blob, onDeleted, ...seen }: NonNullable<NewComment['seen']>,
): Promise<Anchor> {
  const code = seen.code.map(quotedLine);
  if (onDeleted) return { line, code, onDeleted };
  const content =
    (blob && (await blobOf(context, entry, blob))) || (await reviewableContent(context, entry, file));
  const starts = content ? findBlock(linesOf(content.toString()), code) : [];
  const [nearest] = starts.sort((a, b) => Math.abs(a - line) - Math.abs(b - line));
  return nearest ? { content, line: nearest, code } : { line, code, outdated: true };
}

/** A comment quotes its lines, so without admin it reaches no more than a diff could show. */
async function reviewableContent(context: Context, entry: Entry, file: string): Promise<Buffer | undefined> {
  const content = await contentOf(context, entry, file);
  if (!content || context.trusted) return content;
  const path = toRaw(file);
  const isPrivate =
    provisionedPaths(context.layout, entry).has(path) ||
    (await ignoredAmong(gitIn(context, entry).withoutHooks(), [path])).length > 0;
  return isPrivate ? undefined : content;
}
