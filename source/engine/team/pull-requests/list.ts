import { type Entry, isLive } from '../../../model/entry.ts';
import { describeError } from '../../../model/errors.ts';
import type { PullRequestList } from '../../../model/pull-request.ts';
import type { Context } from '../../core/context.ts';
import { lastSeenPullRequests } from '../../status/pull-request.ts';
import { refreshRepository } from './refresh.ts';
import { expectForge } from './site.ts';

/** Refreshes what is due, and gives the last answers. One repository's trouble never hides another's. */
export async function listPullRequests(
  context: Context,
  wanted: Entry[],
  isBare = false,
): Promise<PullRequestList> {
  const entries = wanted.filter(isLive);
  const repositories = new Map(entries.map(({ commonDir, repoRoot }) => [commonDir, repoRoot]));
  const problems = await Promise.all(
    [...repositories].map(async ([commonDir, repoRoot]) => {
      const problem = await expectForge(context, { commonDir })
        .then((site) => refreshRepository(context, site, isBare))
        .catch(describeError);
      return problem ? { repoRoot, ...problem } : [];
    }),
  );
  context.signal?.throwIfAborted();
  const lastSeen = lastSeenPullRequests(context);
  const worktrees = entries.map((entry) => ({
    id: entry.id,
    name: entry.name,
    pullRequest: lastSeen(entry),
  }));
  return { worktrees, problems: problems.flat() };
}
