import { useEffect } from 'react';
import { isOpen, type Proposal, type PullRequest } from '../../../model/pull-request.ts';
import { describePullRequest } from '../../../model/pull-request-text.ts';
import { count } from '../../../model/text.ts';
import type { WorktreeStatus } from '../../../model/worktree.ts';
import { DialogBox, useDialogSize } from '../../components/dialog-box.tsx';
import { useClient, useHost } from '../../hooks/use-store.ts';
import { faint, type Line } from '../../text/line.ts';
import { bullet, facts, quoted } from '../../text/wrap.ts';

type Props = {
  id: string;
  name: string;
  status?: WorktreeStatus;
  proposal?: Proposal;
  problem?: string;
  /** Reads the props again. */
  load(): unknown;
};

export function PullRequestBox({ id, name, status, proposal, problem, load }: Props) {
  const { width } = useDialogSize();
  const client = useClient();
  const now = useHost().now();
  useEffect(() => {
    load();
    // An answer that changes anything comes back as an event, and so does a failure.
    client.call('pullRequests.status', { id }).catch(() => {});
    return client.subscribe(
      (heard) => heard.event === 'worktrees.lifecycle' && heard.payload.worktreeId === id && load(),
    );
  }, [client, id, load]);
  const pull = status?.pullRequest;
  const trouble = problem ? bullet('✗', problem, width, 'bad') : [];
  if (!pull)
    return <DialogBox title={`Pull request of ${name}`} body={problem ? trouble : [faint('Looking…')]} />;
  const isAllMerged = status.merged && status.state === 'clean';
  const foot = isOpen(pull)
    ? warningLines(pull, proposal, width)
    : pull.state === 'merged'
      ? bullet(
          isAllMerged ? '✓' : '!',
          isAllMerged
            ? 'All of its work has landed.'
            : 'The worktree has work that is not known to have landed.',
          width,
          isAllMerged ? 'good' : 'warning',
        )
      : [];
  return (
    <DialogBox
      title={`Pull request of ${name}`}
      body={summaryLines(pull, now, width)}
      foot={[...foot, ...trouble]}
    />
  );
}

export function summaryLines(pull: PullRequest, now: number, width: number): Line[] {
  const { title, head, base, url } = pull;
  const state = describePullRequest(pull, now);
  return [
    ...quoted(title, width),
    '',
    ...facts(
      [
        ['State', state],
        ['Commit', head.slice(0, 12)],
        ['Into', base],
        ['Address', url],
      ],
      width,
    ),
  ];
}

/** How what a merge would land differs from what is in the worktree. */
export function warningLines(
  { head, problem }: PullRequest,
  proposal: Proposal | undefined,
  width: number,
): Line[] {
  const { uncommitted = 0, head: own = head } = proposal ?? {};
  return [
    problem,
    own !== head && `The worktree is at another commit, ${own.slice(0, 12)}.`,
    uncommitted > 0 && `It lacks the worktree's ${count(uncommitted, 'uncommitted file')}.`,
  ].flatMap((text) => (text ? bullet('!', text, width, 'warning') : []));
}
