import { resolve } from 'node:path';
import * as z from 'zod/mini';
import type { Context } from '../../engine/core/context.ts';
import { findEntry, selectEntries } from '../../engine/core/lookup.ts';
import { type Entry, toRecord } from '../../model/entry.ts';
import type { Wanted } from '../../model/reference.ts';
import { ownerKind, worktreeRecord } from '../../model/worktree.ts';
import { isWithin } from '../../system/files.ts';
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
    handler: (context, { id, live }) => toRecord(findForReader(context, id, live ? 'live' : 'any')),
  }),
};

/** Without admin a path is matched against the records alone, or the answer would tell which files exist. */
export function findForReader({ registry, trusted }: Context, id: string, wanted: Wanted = 'any'): Entry {
  if (trusted || !id.startsWith('/')) return findEntry(registry, id, wanted);
  const given = resolve(id);
  const around = registry.read().worktrees.find(({ path }) => isWithin(path, given));
  return findEntry(registry, around?.path ?? given, wanted);
}
