import * as z from 'zod/mini';
import { ACTS } from './checkpoint.ts';
import { worktreeRecord } from './worktree.ts';

export const mergeResult = z.object({
  outcome: z.enum(['merged', 'nothing-to-merge', 'would-merge', 'conflicts', 'check-failed']),
  into: z.string(),
  commit: z.optional(z.string()),
  conflicts: z.optional(z.array(z.string())),
  /** The paths that the merge changes on the target. */
  files: z.optional(z.array(z.string())),
  /** The last lines of a failed check, or why it could not run. */
  checkOutput: z.optional(z.string()),
  removed: z.optional(z.boolean()),
});
export type MergeResult = z.infer<typeof mergeResult>;

export const conflictForecast = z.object({
  pairs: z.array(z.object({ a: z.string(), b: z.string(), files: z.array(z.string()) })),
  withTarget: z.array(z.object({ id: z.string(), files: z.array(z.string()) })),
});
export type ConflictForecast = z.infer<typeof conflictForecast>;

export const undoResult = z.object({
  undone: z.enum(['merge', 'removal', ...ACTS]),
  into: z.optional(z.string()),
  worktree: worktreeRecord,
});
export type UndoResult = z.infer<typeof undoResult>;
