import * as z from 'zod/mini';
import { pullRequest } from './pull-request.ts';
import { startedCommand } from './started-command.ts';

export const ownerKind = z.enum(['manual', 'workboard', 'session']);
export type OwnerKind = z.infer<typeof ownerKind>;

/** OpenClaw's schema for a record is closed: anything else belongs under `status`. */
export const worktreeRecord = z.object({
  id: z.string(),
  name: z.string(),
  repoFingerprint: z.string(),
  repoRoot: z.string(),
  path: z.string(),
  branch: z.string(),
  baseRef: z.string(),
  ownerKind,
  ownerId: z.optional(z.string()),
  snapshotRef: z.optional(z.string()),
  createdAt: z.number(),
  lastActiveAt: z.number(),
  removedAt: z.optional(z.number()),
});
export type WorktreeRecord = z.infer<typeof worktreeRecord>;

const removalReason = z.enum([
  'requested',
  'merged',
  'idle',
  'run-ended',
  'session-deleted',
  'missing',
  'interrupted',
]);
export type RemovalReason = z.infer<typeof removalReason>;

/** `run` is a live process of ours or OpenClaw's: an agent, a shell or an editor. */
const worktreeLock = z.object({
  kind: z.enum(['run', 'foreign']),
  reason: z.string(),
  pid: z.optional(z.number()),
});
export type WorktreeLock = z.infer<typeof worktreeLock>;

const worktreeStatus = z.object({
  state: z.enum(['clean', 'dirty', 'missing', 'broken', 'removed']),
  /** Why it is missing or broken, or why the rest is not the whole truth; and the next step. */
  problem: z.optional(z.string()),
  remedy: z.optional(z.string()),
  target: z.optional(z.string()),
  /** The branch now checked out; absent when HEAD is detached. */
  headBranch: z.optional(z.string()),
  /** It holds a stranger's code, and so gets no secrets and runs no script. */
  untrusted: z.optional(z.boolean()),
  /** A git operation under way, such as "rebase". */
  operation: z.optional(z.string()),
  /** The first four count uncommitted files; the lines are all the work since the base. */
  changes: z.optional(
    z.object({
      staged: z.number(),
      unstaged: z.number(),
      untracked: z.number(),
      conflicted: z.number(),
      insertions: z.number(),
      deletions: z.number(),
    }),
  ),
  ahead: z.optional(z.number()),
  /** Counts the fetched remote too. Absent if the target is gone. */
  behind: z.optional(z.number()),
  /** Commits on neither a remote nor the target. */
  unpushed: z.optional(z.number()),
  merged: z.optional(z.enum(['merged', 'squash-merged'])),
  pullRequest: z.optional(pullRequest),
  lock: z.optional(worktreeLock),
  /** `lastActiveAt`, or a later commit or edit. */
  activeAt: z.optional(z.number()),
  port: z.optional(z.number()),
  commands: z.optional(z.array(startedCommand)),
  /** When cleanup would take the idle checkout, or the snapshot. */
  expiresAt: z.optional(z.number()),
  removalReason: z.optional(removalReason),
});
export type WorktreeStatus = z.infer<typeof worktreeStatus>;

/** What is too slow to find out for a whole list. */
const worktreeDetails = z.extend(worktreeStatus, {
  lossless: z.optional(z.boolean()),
  /** Why it is not lossless, a phrase each. */
  atStake: z.optional(z.array(z.string())),
  /** The checkout on disk, or a snapshot's private store. */
  sizeBytes: z.optional(z.number()),
  /** The largest of a snapshot's privately kept files and folders. */
  kept: z.optional(z.array(z.object({ path: z.string(), sizeBytes: z.number() }))),
  keptCount: z.optional(z.number()),
  dropped: z.optional(z.array(z.string())),
});
export type WorktreeDetails = z.infer<typeof worktreeDetails>;

export const recordWithStatus = z.extend(worktreeRecord, { status: worktreeStatus });
export type RecordWithStatus = z.infer<typeof recordWithStatus>;

export const recordWithDetails = z.extend(worktreeRecord, { status: worktreeDetails });
export type RecordWithDetails = z.infer<typeof recordWithDetails>;

export const unmanagedWorktree = z.object({
  path: z.string(),
  repoRoot: z.string(),
  branch: z.optional(z.string()),
});
export type UnmanagedWorktree = z.infer<typeof unmanagedWorktree>;

export const removal = z.object({
  removed: z.boolean(),
  snapshotRef: z.optional(z.string()),
  snapshotError: z.optional(z.string()),
  dropped: z.optional(z.array(z.string())),
  keptBranch: z.optional(z.object({ name: z.string(), why: z.string() })),
  /** What the snapshot takes up on disk, before git compresses its part. */
  keptBytes: z.optional(z.number()),
  /** Other programs that were still working in the folder. */
  programs: z.optional(z.array(z.object({ pid: z.number(), name: z.string() }))),
  /** Where the folder is now, if there was no repository to take a snapshot in. */
  rescuedTo: z.optional(z.string()),
});
export type Removal = z.infer<typeof removal>;

export const cleanup = z.object({
  removed: z.array(z.string()),
  orphansDeleted: z.number(),
  snapshotsPruned: z.number(),
  pruned: z.optional(z.array(z.string())),
  spared: z.optional(z.array(z.object({ id: z.optional(z.string()), name: z.string(), why: z.string() }))),
});
export type Cleanup = z.infer<typeof cleanup>;
