import { describePullRequest } from '../../../../model/pull-request-text.ts';
import { describeCommand } from '../../../../model/started-command.ts';
import { ago, dueIn, stateWord } from '../../../../model/status-text.ts';
import { count, formatSize } from '../../../../model/text.ts';
import type { WorktreeDetails } from '../../../../model/worktree.ts';
import { awaited, Pane } from '../../../components/pane.tsx';
import { useAnswer } from '../../../hooks/use-answer.ts';
import { useHost, useLists, useStatuses } from '../../../hooks/use-store.ts';
import { shortPath } from '../../../text/path.ts';
import { type Fact, facts } from '../../../text/wrap.ts';
import { useConflicts } from '../conflicts.ts';
import type { TabProps } from './index.ts';

export function InfoTab({ worktree, ...frame }: TabProps) {
  const { id, path, repoRoot, baseRef, ownerKind, ownerId, createdAt } = worktree;
  const host = useHost();
  const session = useLists().sessionIn(id);
  const conflicts = useConflicts(worktree);
  const answer = useAnswer('worktrees.show', { id, size: false }, useStatuses().revision(id));
  // Measuring walks the whole checkout, so it is done once.
  const sizeBytes = useAnswer('worktrees.show', { id }, 0).value?.status.sizeBytes;
  const list: Fact[] = [
    ['Path', shortPath(path, host)],
    ...(answer.value ? statusFacts(answer.value.status, host.now()) : []),
    ['Conflicts', conflicts.join('\n')],
    ['Last turn', session?.reason],
    ['Size', sizeBytes !== undefined && formatSize(sizeBytes)],
    ['Repository', shortPath(repoRoot, host)],
    ['Base', baseRef],
    ['Owner', `${ownerKind} ${ownerId ?? ''}`],
    ['Created', ago(createdAt, host.now())],
    ['Id', id],
  ];
  const lines = [...facts(list, frame.width), ...(answer.value ? [] : awaited(answer, frame.width))];
  return <Pane {...frame} foot={[]} subject={`info ${id}`} lines={lines} />;
}

function statusFacts(status: WorktreeDetails, now: number): Fact[] {
  const { changes, ahead = 0, behind = 0, target, lock, port, expiresAt, atStake, problem } = status;
  const files = (['staged', 'unstaged', 'untracked', 'conflicted'] as const).flatMap((kind) =>
    changes?.[kind] ? `${changes[kind]} ${kind}` : [],
  );
  return [
    ['State', [stateWord(status), ...files].join(', ')],
    ['Trust', status.untrusted && "none: a stranger's code, with no secrets, scripts or hooks"],
    ['Problem', problem],
    ['Next step', status.remedy],
    ['Target', target && `${target}: ${count(ahead, 'commit')} ahead, ${behind} behind`],
    [
      'Pull request',
      status.pullRequest && `${describePullRequest(status.pullRequest, now)}\n${status.pullRequest.url}`,
    ],
    ['At stake', atStake && (atStake.join('; ') || 'nothing')],
    ['Lock', lock && (lock.reason || 'no reason given')],
    ['Commands', status.commands?.map(describeCommand).join('\n')],
    ['Ports', port !== undefined && `${port} to ${port + 9}`],
    ['Cleanup', expiresAt !== undefined && `${dueIn(expiresAt, now)}, if it stays idle`],
  ];
}
