import * as z from 'zod/mini';

/** A pull request, or GitLab's merge request, as its forge last described it. */
export const pullRequest = z.object({
  number: z.number(),
  url: z.string(),
  state: z.enum(['open', 'draft', 'merged', 'closed']),
  checks: z.enum(['passing', 'failing', 'pending', 'none']),
  review: z.optional(z.enum(['approved', 'changes-requested', 'commented', 'required'])),
  /** Anyone may have written it. */
  title: z.string(),
  /** The commit that the checks are of, and that a merge would land. */
  head: z.string(),
  /** The branch that it merges into. */
  base: z.string(),
  /** When the forge said this. Only there when that is long ago, or asking has failed since. */
  asOf: z.optional(z.number()),
  /** Why asking has failed, and the next step. */
  problem: z.optional(z.string()),
});
export type PullRequest = z.infer<typeof pullRequest>;

export const mergeMethod = z.enum(['merge', 'squash', 'rebase']);
export type MergeMethod = z.infer<typeof mergeMethod>;

export const isOpen = ({ state }: Pick<PullRequest, 'state'>) => state === 'open' || state === 'draft';
