import * as z from 'zod/mini';
import { addComment, deleteComment, listComments } from '../../engine/review/comments.ts';
import { sendComments } from '../../engine/review/send.ts';
import { sessionFor } from '../../engine/sessions/session-for.ts';
import { comment, MAX_COMMENTED_LINES, MAX_LINE_LENGTH } from '../../model/review.ts';
import { flag, method, word } from '../method.ts';
import { byId, findForReader } from './records.ts';
import { lineNumber, objectId, pathInWorktree } from './reviews.ts';
import { turnMethods } from './turns.ts';

const send = turnMethods['sessions.send'];

const seen = z.strictObject({
  code: z
    .array(z.string().check(z.maxLength(MAX_LINE_LENGTH)))
    .check(z.minLength(1), z.maxLength(MAX_COMMENTED_LINES)),
  blob: z.optional(objectId),
  onDeleted: flag,
});

export const commentMethods = {
  'comments.list': method({
    scope: 'operator.read',
    input: byId,
    output: z.object({ comments: z.array(comment) }),
    handler: async (context, { id }) => ({
      comments: await listComments(context, findForReader(context, id)),
    }),
  }),
  'comments.add': method({
    scope: 'operator.write',
    input: z
      .extend(byId, {
        file: pathInWorktree,
        line: lineNumber,
        endLine: z.optional(lineNumber),
        text: z.string().check(z.maxLength(64 * 1024), z.regex(/\S/, 'must not be blank')),
        seen: z.optional(seen),
      })
      .check(
        z.refine(
          ({ line, endLine = line }) => endLine >= line && endLine - line < MAX_COMMENTED_LINES,
          `a range must go forwards, over at most ${MAX_COMMENTED_LINES} lines`,
        ),
      ),
    output: comment,
    handler: (context, { id, ...request }) =>
      addComment(context, findForReader(context, id, 'live'), request),
  }),
  'comments.delete': method({
    scope: 'operator.write',
    input: z.extend(byId, { commentId: word }),
    output: z.object({ id: z.string(), deleted: z.literal(true) }),
    async handler(context, { id, commentId }) {
      await deleteComment(context, findForReader(context, id), commentId);
      return { id: commentId, deleted: true as const };
    },
  }),
  'comments.send': method({
    scope: 'operator.write',
    input: z.extend(byId, { commentIds: z.optional(z.array(word)), wait: flag }),
    output: z.extend(send.output, { key: z.string(), sent: z.number() }),
    handler(context, { id, commentIds, wait }, caller) {
      const entry = findForReader(context, id, 'live');
      return sendComments(context, entry, commentIds, async (message) => {
        const { id: key } = await sessionFor(context, entry, `Comments on ${entry.name}`);
        return { key, ...(await send.handler(context, { key, message, wait }, caller)) };
      });
    },
  }),
};
