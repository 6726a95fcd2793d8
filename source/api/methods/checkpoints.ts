import * as z from 'zod/mini';
import { rewind } from '../../engine/checkpoints/rewind.ts';
import { addCheckpoint, listTurns } from '../../engine/checkpoints/turns.ts';
import { findEntry, findLastRemoved } from '../../engine/core/lookup.ts';
import { catchUpIn } from '../../engine/sessions/live/catch-up.ts';
import { rewindResult, turnRow } from '../../model/checkpoint.ts';
import { flag, method, word } from '../method.ts';

export const checkpointMethods = {
  'worktrees.turns': method({
    scope: 'operator.read',
    input: z.strictObject({ id: word }),
    output: z.object({ turns: z.array(turnRow) }),
    handler: async (context, { id }) => ({
      turns: listTurns(context, await catchUpIn(context, findLastRemoved(context, id, 'any'))),
    }),
  }),
  'worktrees.checkpoint': method({
    scope: 'operator.admin',
    input: z.strictObject({ id: word, label: z.optional(word) }),
    output: turnRow,
    handler: async (context, { id, label }) =>
      addCheckpoint(context, await catchUpIn(context, findEntry(context.registry, id, 'live')), label),
  }),
  'worktrees.rewind': method({
    scope: 'operator.admin',
    input: z.strictObject({
      id: word,
      to: z.optional(z.int().check(z.gte(0))),
      before: z.optional(z.int().check(z.gte(1))),
      dryRun: flag,
    }),
    output: rewindResult,
    handler: async (context, { id, ...options }) =>
      rewind(context, await catchUpIn(context, findEntry(context.registry, id, 'live')), options),
  }),
};
