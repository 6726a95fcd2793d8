import * as z from 'zod/mini';
import { hasCode } from '../../model/errors.ts';
import { type FailedCheck, type Feedback, MAX_LOGS, MAX_PAGES, type Thread } from '../forge.ts';
import type { Program } from '../program.ts';
import { graphql, nodesOf, pageInfo, request, withoutLog } from '../request.ts';
import { actor, repositoryOf } from './list.ts';

const QUERY = `query Feedback($owner: String!, $name: String!, $number: Int!, $threads: String, $checks: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      latestReviews(last: 50) { nodes { state body author { login } } }
      reviewThreads(first: 100, after: $threads) {
        pageInfo { hasNextPage endCursor }
        nodes { isResolved path line comments(first: 50) { totalCount nodes { body author { login } } } }
      }
      commits(last: 1) { nodes { commit { statusCheckRollup { contexts(first: 100, after: $checks) {
        pageInfo { hasNextPage endCursor }
        nodes {
          ... on CheckRun { name conclusion databaseId detailsUrl summary checkSuite { app { slug } } }
          ... on StatusContext { context state description targetUrl }
        }
      } } } } }
    }
  }
}`;

const text = z.nullish(z.string());
const comment = z.object({ body: z.string(), author: actor });
const check = z.object({
  name: text,
  conclusion: text,
  databaseId: z.nullish(z.int()),
  detailsUrl: text,
  summary: text,
  checkSuite: z.optional(z.object({ app: z.nullable(z.object({ slug: z.string() })) })),
  context: text,
  state: text,
  description: text,
  targetUrl: text,
});
const thread = z.object({
  isResolved: z.boolean(),
  path: z.string(),
  line: z.nullable(z.int()),
  comments: z.object({ totalCount: z.int(), nodes: nodesOf(comment) }),
});
const rollup = z.nullable(z.object({ contexts: z.object({ pageInfo, nodes: nodesOf(check) }) }));
const pullRequest = z.object({
  latestReviews: z.nullable(z.object({ nodes: nodesOf(z.extend(comment, { state: z.string() })) })),
  reviewThreads: z.object({ pageInfo, nodes: nodesOf(thread) }),
  commits: z.object({ nodes: nodesOf(z.object({ commit: z.object({ statusCheckRollup: rollup }) })) }),
});
const answer = z.object({ repository: z.object({ pullRequest }) });

const FAILED = new Set(['FAILURE', 'ERROR', 'TIMED_OUT', 'STARTUP_FAILURE', 'ACTION_REQUIRED', 'CANCELLED']);

export async function feedback(program: Program, path: string, number: number): Promise<Feedback> {
  const threads: Thread[] = [];
  const failed: z.infer<typeof check>[] = [];
  const after: { threads?: string; checks?: string } = {};
  let [hasMore, isPartial] = [true, false];
  for (let page = 0; hasMore && page < MAX_PAGES; page++) {
    const { repository } = await graphql(program, QUERY, { ...repositoryOf(path), number, ...after }, answer);
    const { latestReviews, reviewThreads, commits } = repository.pullRequest;
    const contexts = commits.nodes[0]?.commit.statusCheckRollup?.contexts;
    for (const review of page === 0 ? (latestReviews?.nodes ?? []) : [])
      if (review.body && ['CHANGES_REQUESTED', 'COMMENTED'].includes(review.state))
        threads.push({ comments: [toComment(review)] });
    for (const { path: file, line, comments } of reviewThreads.nodes.filter((one) => !one.isResolved)) {
      threads.push({ place: line ? `${file}:${line}` : file, comments: comments.nodes.map(toComment) });
      isPartial ||= comments.totalCount > comments.nodes.length;
    }
    failed.push(...(contexts?.nodes ?? []).filter((one) => FAILED.has(one.conclusion ?? one.state ?? '')));
    // A list that has ended stays at its end while the other goes on.
    after.threads = reviewThreads.pageInfo.endCursor ?? after.threads;
    after.checks = contexts?.pageInfo.endCursor ?? after.checks;
    hasMore = reviewThreads.pageInfo.hasNextPage || Boolean(contexts?.pageInfo.hasNextPage);
  }
  // One failure often cancels its siblings, whose logs say nothing.
  failed.sort((a, b) => Number(a.conclusion === 'CANCELLED') - Number(b.conclusion === 'CANCELLED'));
  const describe = async (one: z.infer<typeof check>, at: number): Promise<FailedCheck> => ({
    name: one.name ?? one.context ?? '',
    url: one.detailsUrl ?? one.targetUrl ?? undefined,
    log:
      at < MAX_LOGS && one.checkSuite?.app?.slug === 'github-actions'
        ? await jobLog(program, `repos/${path}/actions/jobs/${one.databaseId}/logs`).catch(withoutLog)
        : (one.summary ?? one.description ?? ''),
  });
  return { checks: await Promise.all(failed.map(describe)), threads, isPartial: isPartial || hasMore };
}

function toComment({ author, body }: z.infer<typeof comment>) {
  return { author: author?.login ?? 'ghost', text: body };
}

/** Up to its last error, since only the runner's tidying follows that. */
async function jobLog(program: Program, path: string): Promise<string> {
  // A recent gh prints no coloured log without this option, and an older one does not know it.
  const { body } = await request(program, path, { flags: ['--allow-escape-sequences'] }).catch((error) => {
    if (!hasCode(error, 'forge-unreachable')) throw error;
    return request(program, path);
  });
  const error = body.lastIndexOf('##[error]');
  const end = error < 0 ? -1 : body.indexOf('\n', error);
  return (end < 0 ? body : body.slice(0, end)).replace(/^\uFEFF?\d{4}-[\d-]+T[\d:.]+Z /gm, '');
}
