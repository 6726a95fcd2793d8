import * as z from 'zod/mini';
import { findEntry } from '../../engine/core/lookup.ts';
import { stampOf } from '../../engine/review/comparison.ts';
import { linesOfBlob } from '../../engine/review/content.ts';
import { discardChange } from '../../engine/review/discard.ts';
import { finishReview } from '../../engine/review/done.ts';
import { fileDiffsOf } from '../../engine/review/file-diffs.ts';
import { patchOf } from '../../engine/review/patch.ts';
import { markViewed } from '../../engine/review/viewed.ts';
import { diffScope, reviewDiff } from '../../model/review.ts';
import { flag, method, word } from '../method.ts';
import { byId, findForReader } from './records.ts';

export const lineNumber = z.int().check(z.gte(1));
export const objectId = z
  .string()
  .check(z.regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, 'must be a full object id'));
export const pathInWorktree = word.check(
  z.refine(
    (path) => path.split('/').every((name) => !['', '.', '..', '.git'].includes(name.toLowerCase())),
    'must be a path within the worktree',
  ),
);

const inScope = z.extend(byId, { scope: z.optional(diffScope) });
const done = z.object({ id: z.string() });

export const reviewMethods = {
  'worktrees.patch': method({
    scope: 'operator.read',
    input: inScope,
    output: z.object({ base64: z.string() }),
    handler: async (context, { id, scope }) => ({
      base64: (await patchOf(context, findForReader(context, id), scope)).toString('base64'),
    }),
  }),
  'review.diff': method({
    scope: 'operator.read',
    input: z.extend(inScope, {
      paths: z.optional(z.array(pathInWorktree).check(z.minLength(1), z.maxLength(2))),
      preview: flag,
    }),
    output: reviewDiff,
    handler: (context, { id, ...request }) => fileDiffsOf(context, findForReader(context, id), request),
  }),
  'review.stamp': method({
    scope: 'operator.read',
    input: inScope,
    output: z.object({ stamp: z.string() }),
    handler: async (context, { id, scope = 'all' }) => ({
      stamp: await stampOf(context, findForReader(context, id), scope),
    }),
  }),
  'review.lines': method({
    scope: 'operator.read',
    input: z.extend(byId, { blob: objectId, start: lineNumber, count: lineNumber.check(z.lte(1000)) }),
    output: z.object({ lines: z.array(z.string()), total: z.number() }),
    handler: (context, { id, ...request }) => linesOfBlob(context, findForReader(context, id), request),
  }),
  'review.markViewed': method({
    scope: 'operator.write',
    input: z.extend(byId, { version: z.string().check(z.maxLength(64)), viewed: z.boolean() }),
    output: done,
    async handler(context, { id, version, viewed }) {
      const entry = findForReader(context, id);
      await markViewed(context, entry, version, viewed);
      return { id: entry.id };
    },
  }),
  'review.done': method({
    scope: 'operator.write',
    input: z.extend(byId, { seen: z.optional(z.strictObject({ scope: diffScope, stamp: word })) }),
    output: z.extend(done, { name: z.string(), reviewedAt: z.number() }),
    async handler(context, { id, seen }) {
      const entry = findForReader(context, id, 'live');
      await finishReview(context, entry, seen);
      return { id: entry.id, name: entry.name, reviewedAt: context.host.now() };
    },
  }),
  'review.discard': method({
    scope: 'operator.admin',
    input: z.extend(inScope, {
      path: pathInWorktree,
      oldPath: z.optional(pathInWorktree),
      version: word,
      hunks: z.optional(z.array(z.int().check(z.gte(0))).check(z.minLength(1))),
    }),
    output: done,
    async handler(context, { id, scope = 'all', ...request }) {
      const entry = findEntry(context.registry, id, 'live');
      await discardChange(context, entry, { ...request, scope });
      return { id: entry.id };
    },
  }),
};
