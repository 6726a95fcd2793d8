import * as z from 'zod/mini';
import { rewind } from '../../engine/checkpoints/rewind.ts';
import { addCheckpoint, listTurns } from '../../engine/checkpoints/turns.ts';
import { findEntry, findLastRemoved } from '../../engine/core/lookup.ts';
import { rewindResult, turnRow } from '../../model/checkpoint.ts';
import { flag, method, word } from '../method.ts';

export const checkpointMethods = {
  'worktrees.turns': method({
    scope: 'operator.read',
    input: z.strictObject({ id: word }),
    output: z.object({ turns: z.array(turnRow) }),
    handler: (context, { id }) => ({ turns: listTurns(context, findLastRemoved(context, id, 'any')) }),
  }),
  'worktrees.checkpoint': method({
    scope: 'operator.admin',
    input: z.strictObject({ id: word, label: z.optional(word) }),
    output: turnRow,
    handler: (context, { id, label }) =>
      addCheckpoint(context, findEntry(context.registry, id, 'live'), label),
  }),
  'worktrees.rewind': method({
    scope: 'operator.admin',
    input: z.strictObject({ id: word, to: z.optional(z.int().check(z.gte(0))), dryRun: flag }),
    output: rewindResult,
    handler: (context, { id, ...options }) =>
      rewind(context, findEntry(context.registry, id, 'live'), options),
  }),
};
