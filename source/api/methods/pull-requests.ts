import * as z from 'zod/mini';
import type { Context } from '../../engine/core/context.ts';
import { findEntry, selectEntries } from '../../engine/core/lookup.ts';
import { sessionFor } from '../../engine/sessions/session-for.ts';
import { lastSeenPullRequests } from '../../engine/status/pull-request.ts';
import {
  creation,
  mergeMethod,
  proposal,
  pullRequest,
  pullRequestList,
  pullRequestMerge,
} from '../../model/pull-request.ts';
import { turnResult } from '../../model/session.ts';
import { absolutePath, commitMessage, flag, method, word } from '../method.ts';
import { byId, findForReader } from './records.ts';
import { turnMethods } from './turns.ts';

// Each loads its code when it is called, since the UI starts with the whole table.

const notBlank = z.regex(/\S/, 'must not be blank');

async function live({ registry }: Context, id: string) {
  const { asCheckedOut } = await import('../../engine/team/pull-requests/site.ts');
  return asCheckedOut(findEntry(registry, id, 'live'));
}

export const pullRequestMethods = {
  'pullRequests.status': method({
    scope: 'operator.read',
    input: z.strictObject({ id: z.optional(word), repoRoot: z.optional(absolutePath) }),
    output: pullRequestList,
    async handler(context, { id, repoRoot }, { isBare }) {
      const { listPullRequests } = await import('../../engine/team/pull-requests/list.ts');
      const entries =
        id === undefined ? await selectEntries(context, { repoRoot }) : [findForReader(context, id)];
      return listPullRequests(context, entries, isBare);
    },
  }),
  'pullRequests.propose': method({
    scope: 'operator.admin',
    input: byId,
    output: proposal,
    async handler(context, { id }) {
      const { proposePullRequest } = await import('../../engine/team/pull-requests/create.ts');
      return proposePullRequest(context, await live(context, id));
    },
  }),
  'pullRequests.create': method({
    scope: 'operator.admin',
    input: z.strictObject({
      id: word,
      title: z.optional(
        z.string().check(z.maxLength(248), notBlank, z.regex(/^[^\p{Cc}]*$/u, 'must be one line')),
      ),
      body: z.optional(z.string().check(z.maxLength(65_536))),
      draft: flag,
      into: z.optional(word.check(z.regex(/^[^-\s]\S*$/, "must be a branch's name"))),
      commit: z.optional(commitMessage),
      onlyUpdate: flag,
    }),
    output: creation,
    async handler(context, { id, ...request }) {
      const { createPullRequest } = await import('../../engine/team/pull-requests/create.ts');
      return createPullRequest(context, await live(context, id), request);
    },
  }),
  'pullRequests.ready': method({
    scope: 'operator.admin',
    input: byId,
    output: z.partial(pullRequest),
    async handler(context, { id }) {
      const { markReady } = await import('../../engine/team/pull-requests/merge.ts');
      const entry = await live(context, id);
      await markReady(context, entry);
      return { ...lastSeenPullRequests(context)(entry) };
    },
  }),
  'pullRequests.fix': method({
    scope: 'operator.admin',
    input: z.strictObject({ id: word, wait: flag }),
    output: z.extend(z.partial(turnResult, { exit: true }), {
      key: z.string(),
      number: z.number(),
      checks: z.number(),
      comments: z.number(),
    }),
    async handler(context, { id, wait }, caller) {
      const { gatherFeedback } = await import('../../engine/team/pull-requests/fix.ts');
      const entry = await live(context, id);
      const { prompt: message, ...sent } = await gatherFeedback(context, entry);
      const { id: key } = await sessionFor(context, entry, `Fix #${sent.number}`);
      return {
        key,
        ...sent,
        ...(await turnMethods['sessions.send'].handler(context, { key, message, wait }, caller)),
      };
    },
  }),
  'pullRequests.merge': method({
    scope: 'operator.admin',
    input: z.strictObject({
      id: word,
      method: z.optional(mergeMethod),
      head: z.optional(
        z.string().check(z.regex(/^[0-9a-f]{12,64}$/, "must be 12 or more digits of a commit's id")),
      ),
    }),
    output: pullRequestMerge,
    async handler(context, { id, ...request }) {
      const { mergePullRequest } = await import('../../engine/team/pull-requests/merge.ts');
      return mergePullRequest(context, await live(context, id), request);
    },
  }),
};
