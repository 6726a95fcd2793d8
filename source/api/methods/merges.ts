import * as z from 'zod/mini';
import { findEntry, selectEntries } from '../../engine/core/lookup.ts';
import { forecastConflicts } from '../../engine/merge/conflicts.ts';
import { mergeWorktree } from '../../engine/merge/merge.ts';
import { findLastUndoable, findUndoable, undo } from '../../engine/merge/undo.ts';
import { handConflictToAgent } from '../../engine/sessions/hand-over.ts';
import { isLive } from '../../model/entry.ts';
import { conflictForecast, mergeResult, undoResult } from '../../model/merge.ts';
import { absolutePath, commitMessage, flag, method, word } from '../method.ts';

export const mergeMethods = {
  'worktrees.merge': method({
    scope: 'operator.admin',
    input: z
      .strictObject({
        id: word,
        into: z.optional(word),
        squash: flag,
        rebase: flag,
        message: z.optional(commitMessage),
        commit: z.optional(commitMessage),
        dryRun: flag,
        keep: flag,
        noCheck: flag,
      })
      .check(
        z.refine(
          ({ rebase, squash, message }) => !rebase || !(squash || message),
          'rebase excludes squash and message',
        ),
      ),
    output: mergeResult,
    handler: (context, { id, ...options }) =>
      mergeWorktree(context, findEntry(context.registry, id, 'live'), { ...options, byPerson: true }),
  }),
  'worktrees.undo': method({
    scope: 'operator.admin',
    input: z.union([
      z.strictObject({ id: word, only: z.optional(undoResult.shape.undone) }),
      z.strictObject({ repoRoot: absolutePath }),
    ]),
    output: undoResult,
    handler: async (context, params) =>
      undo(
        context,
        'id' in params ? findUndoable(context, params.id) : await findLastUndoable(context, params.repoRoot),
        'id' in params ? params.only : undefined,
      ),
  }),
  'worktrees.conflicts': method({
    scope: 'operator.read',
    input: z.strictObject({ repoRoot: z.optional(absolutePath) }),
    output: conflictForecast,
    handler: async (context, params) =>
      forecastConflicts(context, (await selectEntries(context, params)).filter(isLive).reverse()),
  }),
  'worktrees.handOver': method({
    scope: 'operator.admin',
    input: z.strictObject({ id: word, into: z.optional(word), files: z.array(word) }),
    output: z.object({ key: z.string(), runId: z.string() }),
    handler: (context, { id, ...conflict }) =>
      handConflictToAgent(context, findEntry(context.registry, id, 'live'), conflict),
  }),
};
