import * as z from 'zod/mini';
import { findEntry } from '../../engine/core/lookup.ts';
import { applyWorktree } from '../../engine/team/apply.ts';
import { openWorktree } from '../../engine/team/open.ts';
import { pushWorktree } from '../../engine/team/push.ts';
import { syncWorktree } from '../../engine/team/sync.ts';
import { toRecord } from '../../model/entry.ts';
import { applyResult, pushResult, syncResult } from '../../model/team.ts';
import { worktreeRecord } from '../../model/worktree.ts';
import { absolutePath, commitMessage, flag, method, word } from '../method.ts';

export const branchMethods = {
  'worktrees.open': method({
    scope: 'operator.admin',
    input: z
      .strictObject({
        repoRoot: absolutePath,
        branch: z.optional(word),
        pr: z.optional(z.int().check(z.positive())),
        name: z.optional(word),
        trust: flag,
      })
      .check(
        z.refine(({ branch, pr }) => (branch === undefined) !== (pr === undefined), 'needs a branch or a pr'),
      ),
    output: worktreeRecord,
    async handler(context, { repoRoot: folder, branch = '', pr, ...options }) {
      const { lookUpPullRequest } = await import('../../engine/team/pull-requests/look-up.ts');
      const wanted =
        pr === undefined ? { branch } : { pullRequest: await lookUpPullRequest(context, folder, pr) };
      return toRecord(await openWorktree(context, { folder, ...wanted, ...options }));
    },
  }),
  'worktrees.sync': method({
    scope: 'operator.admin',
    input: z.strictObject({ id: word, by: z.optional(z.enum(['rebase', 'merge'])) }),
    output: syncResult,
    handler: (context, { id, by }) => syncWorktree(context, findEntry(context.registry, id, 'live'), by),
  }),
  'worktrees.apply': method({
    scope: 'operator.admin',
    input: z.strictObject({ id: word }),
    output: applyResult,
    handler: (context, { id }) => applyWorktree(context, findEntry(context.registry, id, 'live')),
  }),
  'worktrees.push': method({
    scope: 'operator.admin',
    input: z.strictObject({ id: word, commit: z.optional(commitMessage) }),
    output: pushResult,
    handler: (context, { id, commit }) =>
      pushWorktree(context, findEntry(context.registry, id, 'live'), { commit }),
  }),
};
