import * as z from 'zod/mini';
import type { Found } from '../../model/pull-request.ts';
import { noSuchProject } from '../failure.ts';
import type { Wanted } from '../forge.ts';
import type { Program } from '../program.ts';
import { commitId, graphql, nodesOf } from '../request.ts';

/** GitHub charges for what a query could return. `findOpen` sees past these. */
const PER_BRANCH = 5;

const FIELDS = `fragment Fields on PullRequest {
  number url title state isDraft closedAt baseRefName headRefName headRefOid isCrossRepository reviewDecision
  author { login }
  headRepository { nameWithOwner }
  commits(last: 1) { nodes { commit { statusCheckRollup { state } } } }
  latestReviews(last: 20) { nodes { state submittedAt author { login } } }
}`;

/** It is null for a deleted account. */
export const actor = z.nullable(z.object({ login: z.string() }));

const fields = z.object({
  number: z.int(),
  url: z.string(),
  title: z.string(),
  state: z.enum(['OPEN', 'CLOSED', 'MERGED']),
  isDraft: z.boolean(),
  closedAt: z.nullable(z.string()),
  baseRefName: z.string(),
  headRefName: z.string(),
  headRefOid: commitId,
  isCrossRepository: z.boolean(),
  reviewDecision: z.nullable(z.string()),
  author: actor,
  headRepository: z.nullable(z.object({ nameWithOwner: z.string() })),
  commits: z.object({
    nodes: nodesOf(
      z.object({ commit: z.object({ statusCheckRollup: z.nullable(z.object({ state: z.string() })) }) }),
    ),
  }),
  latestReviews: z.nullable(
    z.object({
      nodes: nodesOf(z.object({ state: z.string(), submittedAt: z.nullable(z.string()), author: actor })),
    }),
  ),
});

const answer = z.object({
  repository: z.nullable(
    z.record(z.string(), z.nullable(z.union([fields, z.object({ nodes: z.array(z.nullable(fields)) })]))),
  ),
});

export function repositoryOf(path: string) {
  const [owner, name] = path.split('/');
  return { owner, name };
}

export async function list(program: Program, path: string, { branches, numbers }: Wanted): Promise<Found[]> {
  const newest = `first: ${PER_BRANCH}, orderBy: { field: CREATED_AT, direction: DESC }`;
  const parts = [
    ...branches.map(
      (_, at) => `b${at}: pullRequests(headRefName: $b${at}, ${newest}) { nodes { ...Fields } }`,
    ),
    ...numbers.map((number) => `n${number}: pullRequest(number: ${number}) { ...Fields }`),
  ];
  const declared = ['owner', 'name', ...branches.map((_, at) => `b${at}`)].map((name) => `$${name}: String!`);
  const query = `query List(${declared.join(', ')}) {
    repository(owner: $owner, name: $name) { ${parts.join('\n')} }
  } ${FIELDS}`;
  const names = Object.fromEntries(branches.map((branch, at) => [`b${at}`, branch]));
  const { repository } = await graphql(program, query, { ...repositoryOf(path), ...names }, answer);
  if (!repository) throw noSuchProject(program, path);
  return Object.values(repository)
    .flatMap((part) => (part && 'nodes' in part ? part.nodes : [part]))
    .filter((pull) => pull !== null)
    .map(toFound)
    .sort((a, b) => b.number - a.number);
}

const STATES = { OPEN: 'open', CLOSED: 'closed', MERGED: 'merged' } as const;
const CHECKS: Record<string, Found['checks']> = { SUCCESS: 'passing', FAILURE: 'failing', ERROR: 'failing' };

function toFound(pull: z.infer<typeof fields>): Found {
  const rollup = pull.commits.nodes[0]?.commit.statusCheckRollup;
  // The author's replies count as reviews too.
  const reviews = (pull.latestReviews?.nodes ?? []).filter(
    ({ author, submittedAt }) => submittedAt && author?.login !== pull.author?.login,
  );
  return {
    number: pull.number,
    url: pull.url,
    title: pull.title,
    state: pull.state === 'OPEN' && pull.isDraft ? 'draft' : STATES[pull.state],
    checks: rollup ? (CHECKS[rollup.state] ?? 'pending') : 'none',
    review: verdict(pull.reviewDecision, new Set(reviews.map(({ state }) => state))),
    head: pull.headRefOid,
    base: pull.baseRefName,
    branch: pull.headRefName,
    headProject: pull.headRepository?.nameWithOwner,
    isOwn: !pull.isCrossRepository,
    reviews: reviews.map(({ author, submittedAt }) => `${author?.login} ${submittedAt}`),
    closedAt: pull.closedAt ? Date.parse(pull.closedAt) : undefined,
  };
}

/** There is a `decision` only where the branch's rules demand reviews. */
function verdict(decision: string | null, states: Set<string>): Found['review'] {
  if (decision === 'APPROVED') return 'approved';
  if (decision === 'CHANGES_REQUESTED' || states.has('CHANGES_REQUESTED')) return 'changes-requested';
  if (!decision && states.has('APPROVED')) return 'approved';
  if (states.has('COMMENTED')) return 'commented';
  return decision ? 'required' : undefined;
}
