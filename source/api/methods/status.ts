import * as z from 'zod/mini';
import { selectEntries } from '../../engine/core/lookup.ts';
import { withStatus } from '../../engine/status/status.ts';
import { listUnmanaged } from '../../engine/status/unmanaged.ts';
import { recordWithStatus, unmanagedWorktree } from '../../model/worktree.ts';
import { absolutePath, method, word } from '../method.ts';
import { filter } from './records.ts';

export const statusMethods = {
  'worktrees.status': method({
    scope: 'operator.read',
    input: z.strictObject({ ...filter, ids: z.optional(z.array(word)), nearby: z.optional(absolutePath) }),
    output: z.object({ worktrees: z.array(recordWithStatus), unmanaged: z.array(unmanagedWorktree) }),
    async handler(context, params) {
      const entries = await selectEntries(context, params);
      const [worktrees, unmanaged] = await Promise.all([
        withStatus(context, entries),
        listUnmanaged(context, entries, params.repoRoot ?? params.nearby),
      ]);
      return { worktrees, unmanaged };
    },
  }),
};
