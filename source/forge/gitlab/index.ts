import * as z from 'zod/mini';
import { CoppiceError, hasCode } from '../../model/errors.ts';
import { isOpen } from '../../model/pull-request.ts';
import { brief } from '../failure.ts';
import { type Forge, isSamePath } from '../forge.ts';
import type { Program } from '../program.ts';
import { graphql, request, rest } from '../request.ts';
import { feedback } from './feedback.ts';
import { list } from './list.ts';

const projectAt = (path: string) => `projects/${encodeURIComponent(path)}`;

const READY = `mutation Ready($path: ID!, $number: String!) {
  mergeRequestSetDraft(input: { projectPath: $path, iid: $number, draft: false }) { errors }
}`;

export function gitlab(program: Program, path: string): Forge {
  const requestAt = (number: number) => `${projectAt(path)}/merge_requests/${number}`;
  return {
    list: (wanted) => list(program, path, wanted),
    feedback: (number) => feedback(program, requestAt(number)),
    async findOpen({ branch, project }) {
      const found = await list(program, path, { branches: [branch], numbers: [] });
      const isFromThere = ({ isOwn, headProject }: (typeof found)[number]) =>
        isSamePath(project, path) ? isOwn : isSamePath(headProject, project);
      return found.find((one) => isOpen(one) && isFromThere(one))?.number;
    },
    async create({ head, base, title, body: description, draft }) {
      const isFork = !isSamePath(head.project, path);
      const target = isFork ? await rest(program, projectAt(path), z.object({ id: z.int() })) : undefined;
      const body = {
        source_branch: head.branch,
        target_branch: base,
        target_project_id: target?.id,
        title: draft ? `Draft: ${title}` : title,
        description,
      };
      const requests = `${projectAt(head.project)}/merge_requests`;
      return (await rest(program, requests, z.object({ iid: z.int() }), { method: 'POST', body })).iid;
    },
    async markReady(number) {
      const answer = z.object({ mergeRequestSetDraft: z.object({ errors: z.array(z.string()) }) });
      const variables = { path, number: String(number) };
      const { errors } = (await graphql(program, READY, variables, answer)).mergeRequestSetDraft;
      if (errors.length > 0)
        throw new CoppiceError('forge-refused', `${program.host} refused: ${brief(errors.join('; '))}`);
    },
    async merge(number, sha, method) {
      if (method === 'rebase') {
        throw new CoppiceError(
          'refused',
          'GitLab can rebase only by making new commits, which nobody has seen yet.',
          "Merge without --rebase: the project's settings then decide whether the history is straight.",
        );
      }
      const body = { sha, squash: method && method === 'squash', should_remove_source_branch: false };
      await request(program, `${requestAt(number)}/merge`, { method: 'PUT', body }).catch(async (error) => {
        // GitLab also answers 401 to someone who is signed in, but may not merge into a protected branch.
        if (!hasCode(error, 'forge-refused', 'signed-out')) throw error;
        throw new CoppiceError('forge-refused', await whyNot(program, requestAt(number), error));
      });
    },
  };
}

const mergeability = z.object({
  detailed_merge_status: z.string(),
  user: z.object({ can_merge: z.boolean() }),
});

/** The refusal itself says only "Method Not Allowed". */
async function whyNot(program: Program, path: string, refusal: Error): Promise<string> {
  const { detailed_merge_status: status, user } = await rest(program, path, mergeability);
  if (!user.can_merge) return 'This account may not merge into that branch.';
  return status === 'mergeable' ? refusal.message : `GitLab's reason: ${brief(status).replaceAll('_', ' ')}`;
}
