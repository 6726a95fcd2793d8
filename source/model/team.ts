import * as z from 'zod/mini';

export const pushResult = z.object({ remote: z.string(), branch: z.string(), commit: z.string() });
export type PushResult = z.infer<typeof pushResult>;

export const syncResult = z.object({
  outcome: z.enum(['updated', 'up-to-date', 'conflicts']),
  conflicts: z.optional(z.array(z.string())),
  /** The target, or its upstream if that is ahead. */
  onto: z.string(),
  by: z.optional(z.enum(['fast-forward', 'rebase', 'merge'])),
});
export type SyncResult = z.infer<typeof syncResult>;

export const applyResult = z.object({
  outcome: z.enum(['applied', 'nothing-to-apply', 'conflicts']),
  /** The source checkout. */
  path: z.string(),
  files: z.optional(z.array(z.string())),
  conflicts: z.optional(z.array(z.string())),
});
export type ApplyResult = z.infer<typeof applyResult>;
