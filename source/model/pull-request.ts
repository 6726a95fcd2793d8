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

/** A pull request with all that the engine needs to tell whose it is, and what has changed. */
export type Found = Omit<PullRequest, 'asOf' | 'problem'> & {
  branch: string;
  /** The path of the project that has the branch. Absent once that fork has been deleted. */
  headProject?: string;
  /** It is not from a fork. */
  isOwn: boolean;
  /** Each stands for a review, so one that is new means that a review has arrived. */
  reviews: string[];
  closedAt?: number;
};

export const pullRequestList = z.object({
  worktrees: z.array(z.object({ id: z.string(), name: z.string(), pullRequest: z.optional(pullRequest) })),
  /** The repositories whose forge could not be asked. */
  problems: z.array(
    z.object({ repoRoot: z.string(), code: z.string(), message: z.string(), hint: z.optional(z.string()) }),
  ),
});
export type PullRequestList = z.infer<typeof pullRequestList>;

/** What a new pull request would say, where it would go, and how many files are not committed yet. */
export const proposal = z.object({
  title: z.string(),
  body: z.string(),
  base: z.optional(z.string()),
  where: z.string(),
  /** The worktree's own commit. */
  head: z.optional(z.string()),
  uncommitted: z.number(),
});
export type Proposal = z.infer<typeof proposal>;

/** If it was only `pushed`, `url` is where a person can open one. */
export const creation = z.extend(z.partial(pullRequest), {
  outcome: z.enum(['created', 'exists', 'pushed']),
  pushed: z.optional(z.object({ remote: z.string(), branch: z.string(), commit: z.string() })),
});
export type Creation = z.infer<typeof creation>;

/** `queued` is accepted, and not yet seen to be merged. `commit` is the head that it was given. */
export const pullRequestMerge = z.object({
  outcome: z.enum(['merged', 'already-merged', 'queued']),
  number: z.number(),
  url: z.string(),
  into: z.string(),
  commit: z.string(),
});
export type PullRequestMerge = z.infer<typeof pullRequestMerge>;
