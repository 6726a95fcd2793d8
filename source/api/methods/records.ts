import * as z from 'zod/mini';
import { findEntry, selectEntries } from '../../engine/worktrees/lookup.ts';
import { toRecord } from '../../model/entry.ts';
import { ownerKind, worktreeRecord } from '../../model/worktree.ts';
import { absolutePath, flag, method, word } from '../method.ts';

export const byId = z.strictObject({ id: word });
export const filter = { repoRoot: z.optional(absolutePath), ownerKind: z.optional(ownerKind) };

/** What the registry alone can answer. */
export const recordMethods = {
  'worktrees.list': method({
    scope: 'operator.read',
    input: z.strictObject(filter),
    output: z.object({ worktrees: z.array(worktreeRecord) }),
    handler: async (context, params) => ({ worktrees: (await selectEntries(context, params)).map(toRecord) }),
  }),
  'worktrees.get': method({
    scope: 'operator.read',
    input: z.extend(byId, { live: flag }),
    output: worktreeRecord,
    handler: ({ registry }, { id, live }) => toRecord(findEntry(registry, id, live ? 'live' : 'any')),
  }),
};
