import { CoppiceError, type ErrorCode } from '../model/errors.ts';
import {
  describeCreation,
  describeFix,
  describeMerge,
  describePullRequest,
} from '../model/pull-request-text.ts';
import { printable, printableLine } from '../model/text.ts';
import { absoluteIfGiven, worktreeReference } from './arguments.ts';
import { whileAnswering } from './ask.ts';
import { columns } from './columns.ts';
import { type Handler, usageError } from './command.ts';
import { EXIT_CODES } from './session-arguments.ts';

const ASKING = 'The forge is asked once a minute, about branches that have been pushed.';

export const create: Handler = async ({ args: [id], flags: { title, body, draft, into, commit }, call }) => {
  const json = await call('pullRequests.create', {
    id: worktreeReference(id),
    title,
    body,
    draft,
    into,
    commit,
  });
  return { json, text: () => printableLine(describeCreation(json)) };
};

export const status: Handler = async ({ args: [reference], flags, call, notify, host }) => {
  const one =
    reference === undefined
      ? undefined
      : await call('worktrees.get', { id: worktreeReference(reference), live: true });
  const list = await call(
    'pullRequests.status',
    one ? { id: one.id } : { repoRoot: absoluteIfGiven(flags.repo) },
  );
  const rows = list.worktrees.flatMap(({ name, pullRequest: pull }) =>
    pull ? [[name, describePullRequest(pull, host.now()), pull.url, pull.title]] : [],
  );
  // A repository that is on no forge is no failure among many.
  const first = list.problems.find(({ code }) => one || flags.repo || code !== 'no-forge');
  const problems = list.problems.filter(({ code }) => one || rows.length === 0 || code !== 'no-forge');
  // With no earlier answer to show, "none" would be a guess.
  if (first && rows.length === 0) throw new CoppiceError(first.code as ErrorCode, first.message, first.hint);
  for (const { repoRoot, message, hint = '' } of problems)
    notify({ kind: 'warning', text: `${repoRoot}: ${message} ${hint}`.trim() });
  const none = printable(`No pull request is known${one ? ` for ${one.name}` : ''}. ${ASKING}`);
  return { json: one ? list.worktrees[0] : list, text: () => (rows.length > 0 ? columns(rows) : none) };
};

export const fix: Handler = async (invocation) => {
  const { args, call } = invocation;
  const { id, name } = await call('worktrees.get', { id: worktreeReference(args[0]), live: true });
  const send = () => call('pullRequests.fix', { id, wait: true });
  const json = await (invocation.isAtTerminal()
    ? whileAnswering(invocation, (row) => row.worktree?.id === id, send)
    : send());
  const next = json.reason ?? `Read what it did, then run "coppice push ${name}".`;
  return {
    json,
    text: () => printable(`${describeFix(json)} ${next}`),
    exitCode: EXIT_CODES[json.exit ?? 'success'],
  };
};

export const ready: Handler = async ({ args: [id], call }) => {
  const json = await call('pullRequests.ready', { id: worktreeReference(id) });
  return { json, text: () => `#${json.number} is ready for review.` };
};

export const merge: Handler = async ({ args, flags: { squash, rebase, head }, call }) => {
  if (squash && rebase) throw usageError('Give --squash or --rebase, not both.', 'pr merge');
  const { id, name } = await call('worktrees.get', { id: worktreeReference(args[0]), live: true });
  const json = await call('pullRequests.merge', { id, head, method: squash ? 'squash' : rebase && 'rebase' });
  const next =
    json.outcome === 'queued' ? '' : ` "coppice remove ${name} --if-lossless" clears the worktree away.`;
  return { json, text: () => printableLine(describeMerge(json) + next) };
};
