import * as z from 'zod/mini';
import type { Found } from '../../model/pull-request.ts';
import { noSuchProject } from '../failure.ts';
import { isSamePath, MAX_PAGES, type Wanted } from '../forge.ts';
import type { Program } from '../program.ts';
import { commitId, graphql, nodesOf, pageInfo } from '../request.ts';

// An empty list of branches or numbers finds nothing.
const QUERY = `query List($path: ID!, $branches: [String!], $numbers: [String!], $byBranch: String, $byNumber: String) {
  project(fullPath: $path) {
    fullPath
    byBranch: mergeRequests(sourceBranches: $branches, first: 100, after: $byBranch) { ...Page }
    byNumber: mergeRequests(iids: $numbers, first: 100, after: $byNumber) { ...Page }
  }
}
fragment Page on MergeRequestConnection {
  pageInfo { hasNextPage endCursor }
  nodes {
    iid webUrl title state draft mergedAt closedAt sourceBranch targetBranch diffHeadSha
    approved resolvableDiscussionsCount resolvedDiscussionsCount
    sourceProject { fullPath }
    headPipeline { status }
    approvedBy { nodes { username } }
    reviewers { nodes { username mergeRequestInteraction { reviewState } } }
  }
}`;

const user = z.object({ username: z.string() });
const interaction = z.nullable(z.object({ reviewState: z.nullable(z.string()) }));
const fields = z.object({
  iid: z.string().check(z.regex(/^\d+$/)),
  webUrl: z.nullable(z.string()),
  title: z.string(),
  state: z.string(),
  draft: z.boolean(),
  mergedAt: z.nullable(z.string()),
  closedAt: z.nullable(z.string()),
  sourceBranch: z.string(),
  targetBranch: z.string(),
  /** It is null for a moment, while GitLab prepares a new one. */
  diffHeadSha: z.nullable(commitId),
  approved: z.boolean(),
  resolvableDiscussionsCount: z.nullable(z.int()),
  resolvedDiscussionsCount: z.nullable(z.int()),
  sourceProject: z.nullable(z.object({ fullPath: z.string() })),
  headPipeline: z.nullable(z.object({ status: z.string() })),
  approvedBy: z.nullable(z.object({ nodes: nodesOf(user) })),
  reviewers: z.nullable(
    z.object({ nodes: nodesOf(z.extend(user, { mergeRequestInteraction: interaction })) }),
  ),
});
const page = z.object({ pageInfo, nodes: nodesOf(fields) });
const answer = z.object({
  project: z.nullable(z.object({ fullPath: z.string(), byBranch: page, byNumber: page })),
});

export async function list(program: Program, path: string, { branches, numbers }: Wanted): Promise<Found[]> {
  const found: Found[] = [];
  const after: { byBranch?: string; byNumber?: string } = {};
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const variables = { path, branches, numbers: numbers.map(String), ...after };
    const { project } = await graphql(program, QUERY, variables, answer);
    if (!project) throw noSuchProject(program, path);
    for (const part of ['byBranch', 'byNumber'] as const) {
      found.push(...project[part].nodes.map((request) => toFound(request, project.fullPath)));
      after[part] = project[part].pageInfo.endCursor ?? after[part];
    }
    if (!project.byBranch.pageInfo.hasNextPage && !project.byNumber.pageInfo.hasNextPage) break;
  }
  return found.sort((a, b) => b.number - a.number);
}

const CHECKS: Record<string, Found['checks']> = {
  SUCCESS: 'passing',
  FAILED: 'failing',
  CANCELED: 'failing',
  SKIPPED: 'none',
};

function toFound(request: z.infer<typeof fields>, path: string): Found {
  const { state, headPipeline, sourceProject } = request;
  const closedAt = request.mergedAt ?? request.closedAt;
  return {
    number: Number(request.iid),
    url: request.webUrl ?? '',
    title: request.title,
    state: state === 'merged' || state === 'closed' ? state : request.draft ? 'draft' : 'open',
    checks: headPipeline ? (CHECKS[headPipeline.status] ?? 'pending') : 'none',
    head: request.diffHeadSha ?? '',
    base: request.targetBranch,
    branch: request.sourceBranch,
    headProject: sourceProject?.fullPath,
    isOwn: isSamePath(sourceProject?.fullPath, path),
    closedAt: closedAt ? Date.parse(closedAt) : undefined,
    ...reviewsOf(request),
  };
}

function reviewsOf(request: z.infer<typeof fields>): Pick<Found, 'review' | 'reviews'> {
  const approvers = (request.approvedBy?.nodes ?? []).map(({ username }) => `${username} approved`);
  const objectors = (request.reviewers?.nodes ?? [])
    .filter(({ mergeRequestInteraction }) => mergeRequestInteraction?.reviewState === 'REQUESTED_CHANGES')
    .map(({ username }) => `${username} objected`);
  const threads = request.resolvableDiscussionsCount ?? 0;
  const reviews = [...approvers, ...objectors, ...(threads > 0 ? [`${threads} threads`] : [])];
  if (objectors.length > 0) return { review: 'changes-requested', reviews };
  // With no rule about approvals, `approved` can be true before anyone has looked.
  if (request.approved && approvers.length > 0) return { review: 'approved', reviews };
  return { review: threads > (request.resolvedDiscussionsCount ?? 0) ? 'commented' : undefined, reviews };
}
