import * as z from 'zod/mini';
import { CoppiceError } from '../../model/errors.ts';
import { type MergeMethod, mergeMethod } from '../../model/pull-request.ts';
import { ownerOf } from '../address.ts';
import { brief } from '../failure.ts';
import { type Forge, type Head, isSamePath } from '../forge.ts';
import { type Program, run } from '../program.ts';
import { graphql, rest } from '../request.ts';
import { feedback } from './feedback.ts';
import { list, repositoryOf } from './list.ts';

const numbered = z.object({ number: z.int() });
const labelOf = ({ project, branch }: Head) => `${ownerOf(project)}:${branch}`;

export function github(program: Program, path: string): Forge {
  const pulls = `repos/${path}/pulls`;
  return {
    list: (wanted) => list(program, path, wanted),
    feedback: (number) => feedback(program, path, number),
    async findOpen(head) {
      const filter = new URLSearchParams({ head: labelOf(head), state: 'open' });
      const pull = z.extend(numbered, { head: z.object({ ref: z.string() }) });
      const open = await rest(program, `${pulls}?${filter}`, z.array(pull));
      return open.find((one) => one.head.ref === head.branch)?.number;
    },
    async create({ head, ...proposal }) {
      const body = { ...proposal, head: isSamePath(head.project, path) ? head.branch : labelOf(head) };
      return (await rest(program, pulls, numbered, { method: 'POST', body })).number;
    },
    async markReady(number) {
      const { node_id: id } = await rest(program, `${pulls}/${number}`, z.object({ node_id: z.string() }));
      const mutation = `mutation Ready($id: ID!) {
        markPullRequestReadyForReview(input: { pullRequestId: $id }) { clientMutationId }
      }`;
      await graphql(program, mutation, { id }, z.unknown());
    },
    async merge(number, commit, wanted) {
      const method = wanted ?? (await usualMethod(program, path));
      // Unlike the API's own call, gh's command knows merge queues.
      const how = ['--repo', `${program.host}/${path}`, `--${method}`, '--match-head-commit', commit];
      const { code, stderr } = await run(program, ['pr', 'merge', String(number), ...how]);
      // Its later lines suggest options that Coppice does not have.
      if (code !== 0) throw new CoppiceError('forge-refused', brief(stderr.replace(/^X |\n.*/gs, '')));
    },
  };
}

const METHODS = `query Methods($owner: String!, $name: String!) {
  repository(owner: $owner, name: $name) {
    merge: mergeCommitAllowed squash: squashMergeAllowed rebase: rebaseMergeAllowed
  }
}`;

async function usualMethod(program: Program, path: string): Promise<MergeMethod> {
  const allowed = z.object({ repository: z.record(mergeMethod, z.boolean()) });
  const { repository } = await graphql(program, METHODS, repositoryOf(path), allowed);
  return mergeMethod.options.find((method) => repository[method]) ?? 'merge';
}
