import * as z from 'zod/mini';

export const branchList = z.object({
  branches: z.array(z.object({ name: z.string(), kind: z.enum(['local', 'remote']) })),
  defaultBranch: z.optional(z.string()),
  headBranch: z.optional(z.string()),
});
export type BranchList = z.infer<typeof branchList>;

export const commitSummary = z.object({
  id: z.string(),
  subject: z.string(),
  author: z.string(),
  at: z.number(),
});
export type CommitSummary = z.infer<typeof commitSummary>;

const changedFile = z.object({ path: z.string(), change: z.enum(['added', 'modified', 'deleted']) });
export type ChangedFile = z.infer<typeof changedFile>;

export const diff = z.object({ files: z.array(changedFile), patch: z.string(), truncated: z.boolean() });
export type Diff = z.infer<typeof diff>;
