import * as z from 'zod/mini';
import { agentWorkspaces } from '../../engine/agents/agent.ts';
import { listBranches } from '../../engine/branches/list.ts';
import { collectGarbage } from '../../engine/cleanup/gc.ts';
import { faultOf } from '../../engine/core/checkout.ts';
import type { Context } from '../../engine/core/context.ts';
import { findEntry, findLastRemoved } from '../../engine/core/lookup.ts';
import { adoptWorktree } from '../../engine/lifecycle/adopt.ts';
import { purgeSnapshot } from '../../engine/lifecycle/purge/purge.ts';
import { removeWorktree } from '../../engine/lifecycle/remove/remove.ts';
import { restoreWorktree } from '../../engine/lifecycle/restore/restore.ts';
import { diffOf } from '../../engine/review/patch.ts';
import { enterWorktree, leaveWorktree } from '../../engine/sessions/enter.ts';
import { warm } from '../../engine/spares/warm.ts';
import { commitsOf } from '../../engine/status/commits.ts';
import { showWorktree } from '../../engine/status/details.ts';
import { startWorktree } from '../../engine/team/start.ts';
import { isLive, toRecord } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { branchList, commitSummary, diff } from '../../model/history.ts';
import { diffScope } from '../../model/review.ts';
import { cleanup, recordWithDetails, removal, worktreeRecord } from '../../model/worktree.ts';
import { realPath } from '../../system/files.ts';
import { absolutePath, flag, method, word } from '../method.ts';
import { byId, findForReader } from './records.ts';

// OpenClaw's schemas for the results of remove and gc are closed, so our further keys need `details`.

export const worktreeMethods = {
  'worktrees.show': method({
    scope: 'operator.read',
    input: z.extend(byId, { size: flag }),
    output: recordWithDetails,
    handler: (context, { id, size = true }) => showWorktree(context, findForReader(context, id), { size }),
  }),
  'worktrees.diff': method({
    scope: 'operator.read',
    input: z.extend(byId, { scope: z.optional(diffScope) }),
    output: diff,
    handler: (context, { id, scope }) => diffOf(context, findForReader(context, id), scope),
  }),
  'worktrees.commits': method({
    scope: 'operator.read',
    input: byId,
    output: z.object({ commits: z.array(commitSummary) }),
    handler: async (context, { id }) => ({
      commits: await commitsOf(context, findForReader(context, id)),
    }),
  }),
  'worktrees.branches': method({
    scope: 'operator.write',
    needsAdmin: ({ repoRoot }, context) => !workspaceAt(context, repoRoot),
    input: z.strictObject({ repoRoot: absolutePath, includeRepositoryStatus: flag }),
    output: branchList,
    handler: (context, { repoRoot }) => listBranches(context, allowedFolder(context, repoRoot)),
  }),
  'worktrees.create': method({
    scope: 'operator.write',
    needsAdmin: ({ repoRoot, name, branch, takeChanges }, context) =>
      branch !== undefined || takeChanges || !workspaceAt(context, repoRoot) || needsRepair(context, name),
    input: z.strictObject({
      repoRoot: absolutePath,
      name: z.optional(word),
      baseRef: z.optional(word),
      branch: z.optional(word),
      takeChanges: flag,
    }),
    output: worktreeRecord,
    handler: async (context, { repoRoot, ...rest }) =>
      toRecord(await startWorktree(context, { folder: allowedFolder(context, repoRoot), ...rest })),
  }),
  'worktrees.adopt': method({
    scope: 'operator.admin',
    input: z.strictObject({ path: absolutePath, name: z.optional(word) }),
    output: worktreeRecord,
    handler: async (context, { path, name }) => toRecord(await adoptWorktree(context, path, name)),
  }),
  'worktrees.remove': method({
    scope: 'operator.admin',
    input: z.extend(byId, { force: flag, ifLossless: flag, automatic: flag, details: flag }),
    output: removal,
    async handler(context, { id, details, automatic, ...options }) {
      const entry = findEntry(context.registry, id, 'live');
      const result = await removeWorktree(context, entry, {
        ...options,
        reason: automatic ? 'run-ended' : 'requested',
        byPerson: !automatic,
      });
      const { removed, snapshotRef, snapshotError } = result;
      return details ? result : { removed, snapshotRef, snapshotError };
    },
  }),
  'worktrees.restore': method({
    scope: 'operator.admin',
    input: z.extend(byId, { name: z.optional(word) }),
    output: worktreeRecord,
    handler: async (context, { id, name }) =>
      toRecord(await restoreWorktree(context, findLastRemoved(context, id, 'removed'), name)),
  }),
  'worktrees.purge': method({
    scope: 'operator.admin',
    input: byId,
    output: z.object({ id: z.string(), purged: z.boolean() }),
    async handler(context, { id }) {
      const entry = findEntry(context.registry, id, 'removed');
      return { id: entry.id, purged: await purgeSnapshot(context, entry) };
    },
  }),
  'worktrees.gc': method({
    scope: 'operator.admin',
    input: z.strictObject({ dryRun: flag, details: flag }),
    output: cleanup,
    async handler(context, { dryRun = false, details }) {
      const result = await collectGarbage(context, dryRun);
      const { removed, orphansDeleted, snapshotsPruned } = result;
      return details ? result : { removed, orphansDeleted, snapshotsPruned };
    },
  }),
  'worktrees.warm': method({
    scope: 'operator.admin',
    input: z.strictObject({ repoRoot: absolutePath, mode: z.optional(z.enum(['on', 'off', 'refill'])) }),
    output: z.object({ repoRoot: z.string(), warm: z.boolean(), commit: z.optional(z.string()) }),
    handler: (context, { repoRoot, mode = 'on' }) => warm(context, repoRoot, mode),
  }),
  'worktrees.enter': method({
    scope: 'operator.admin',
    input: z.extend(byId, {
      withAgent: flag,
      pid: z.optional(z.int().check(z.positive(), z.maximum(999_999_999))),
    }),
    output: z.object({
      visitId: z.string(),
      path: z.string(),
      env: z.record(z.string(), z.string()),
      /** The caller drops from its own environment what leads into `others`, unless it lies in `own`. */
      checkouts: z.optional(z.object({ others: z.array(z.string()), own: z.array(z.string()) })),
      agentCommand: z.optional(z.array(z.string())),
    }),
    handler: (context, { id, withAgent = false, pid }, { gone }) =>
      enterWorktree(context, findEntry(context.registry, id, 'live'), { withAgent, pid, gone }),
  }),
  'worktrees.leave': method({
    scope: 'operator.admin',
    input: z.strictObject({ visitId: word }),
    output: z.object({ left: z.boolean() }),
    handler: async (context, { visitId }) => ({ left: await leaveWorktree(context, visitId) }),
  }),
};

/** The workspace itself and no folder inside it, where an agent may have made a repository with settings of its own. */
function workspaceAt(context: Context, folder: string): string | undefined {
  const real = realPath(folder);
  return agentWorkspaces(context).map(realPath).includes(real) ? real : undefined;
}

/** Without admin, git gets the workspace that was checked, and not a path with links or ".." that may lead elsewhere. */
function allowedFolder(context: Context, folder: string): string {
  if (context.trusted) return folder;
  const workspace = workspaceAt(context, folder);
  if (workspace) return workspace;
  throw new CoppiceError('forbidden', 'missing scope: operator.admin');
}

/** Creating a name that exists mends its checkout, by a removal and a restore if need be. */
function needsRepair({ registry }: Context, name: string | undefined): boolean {
  return registry.read().worktrees.some((entry) => entry.name === name && isLive(entry) && faultOf(entry));
}
