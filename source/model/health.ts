import * as z from 'zod/mini';

const finding = z.object({
  subject: z.string(),
  problem: z.string(),
  /** What `--fix` or a person can do about it. */
  remedy: z.string(),
  fixed: z.boolean(),
});
export type Finding = z.infer<typeof finding>;

export const healthReport = z.object({
  ok: z.boolean(),
  node: z.string(),
  git: z.optional(z.string()),
  /** What reads refs and objects in the UI and the gateway. */
  backend: z.enum(['nodegit', 'git']),
  stateDir: z.string(),
  disk: z.object({
    worktreesBytes: z.number(),
    snapshotsBytes: z.number(),
    sparesBytes: z.number(),
    freeBytes: z.number(),
  }),
  spares: z.array(z.object({ repoRoot: z.string(), path: z.string(), lastUsedAt: z.number() })),
  findings: z.array(finding),
});
export type HealthReport = z.infer<typeof healthReport>;
