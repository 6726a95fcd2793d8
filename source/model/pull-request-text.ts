import type { Creation, PullRequest, PullRequestMerge } from './pull-request.ts';
import { ago } from './status-text.ts';
import { count, formatSpan } from './text.ts';
import type { WorktreeStatus } from './worktree.ts';

// The words in which commands and the UI both describe a pull request.

const CHECK_MARKS = { passing: '✓', failing: '✗', pending: '…', none: '' };
const REVIEW_MARKS = { approved: '+', 'changes-requested': '!', commented: '*', required: '' };

export const CHECK_WORDS = {
  passing: 'checks pass',
  failing: 'checks fail',
  pending: 'checks are running',
  none: 'no checks',
};

export const REVIEW_WORDS = {
  approved: 'approved',
  'changes-requested': 'changes requested',
  commented: 'has review comments',
  required: 'needs a review',
};

type Cell = { text: string; tone?: 'good' | 'bad' | 'special' | 'faint' };

/** For a row: "#214 ✓", "#214 draft ✗", "#214 merged". An old answer has its age, and never looks fine. */
export function pullRequestCell({ pullRequest }: WorktreeStatus, now: number): Cell {
  if (!pullRequest) return { text: '' };
  const { number, state, checks, review, asOf } = pullRequest;
  if (state === 'merged') return { text: `#${number} merged`, tone: 'special' };
  const marks = state === 'closed' ? '' : CHECK_MARKS[checks] + (review ? REVIEW_MARKS[review] : '');
  const age = asOf !== undefined && `${formatSpan(Math.max(now - asOf, 60_000))}?`;
  const text = [`#${number}`, state !== 'open' && state, marks, age].filter(Boolean).join(' ');
  if (age || state === 'closed') return { text, tone: 'faint' };
  if (checks === 'failing' || review === 'changes-requested') return { text, tone: 'bad' };
  return checks === 'passing' ? { text, tone: 'good' } : { text };
}

/** "#214 is open, checks pass, approved". */
export function describePullRequest({ number, state, checks, review, asOf }: PullRequest, now: number) {
  if (state === 'merged') return `#${number} is merged`;
  const details = state === 'closed' ? [] : [CHECK_WORDS[checks], ...(review ? [REVIEW_WORDS[review]] : [])];
  const facts = [`#${number} is ${state === 'draft' ? 'a draft' : state}`, ...details].join(', ');
  return asOf === undefined ? facts : `${facts} (as of ${ago(asOf, now)})`;
}

export function describeCreation({ outcome, number, url, pushed }: Creation): string {
  const push = pushed ? `Pushed ${pushed.branch} to ${pushed.remote}. ` : '';
  if (outcome === 'pushed') return url ? `${push}Open the pull request at ${url}` : push.trim();
  return outcome === 'created' ? `Opened #${number}: ${url}` : `${push}#${number} is open: ${url}`;
}

export function describeMerge({ outcome, number, into }: PullRequestMerge): string {
  if (outcome === 'queued')
    return `#${number} was accepted for ${into}, and is not merged yet. It may be in a queue.`;
  return outcome === 'merged'
    ? `Merged #${number} into ${into}.`
    : `#${number} was merged into ${into} already.`;
}

export function describeFix({ checks, comments }: { checks: number; comments: number }): string {
  const parts = [checks > 0 && count(checks, 'failed check'), comments > 0 && count(comments, 'comment')];
  return `Sent ${parts.filter(Boolean).join(' and ')} to the agent.`;
}
