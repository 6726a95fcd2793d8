import { ago } from '../../../../model/status-text.ts';
import { awaited, Pane } from '../../../components/pane.tsx';
import { useAnswer } from '../../../hooks/use-answer.ts';
import { useHost, useStatuses } from '../../../hooks/use-store.ts';
import { faint, toned } from '../../../text/line.ts';
import type { TabProps } from './index.ts';

export function CommitsTab({ worktree: { id }, ...frame }: TabProps) {
  const now = useHost().now();
  const answer = useAnswer('worktrees.commits', { id }, useStatuses().revision(id));
  const lines = answer.value?.commits.map((commit) => [
    toned('warning', commit.id.slice(0, 8)),
    ` ${commit.subject}`,
    faint(` · ${commit.author}, ${ago(commit.at, now)}`),
  ]);
  const shown =
    lines?.length === 0 ? [faint('No commits since its base.')] : (lines ?? awaited(answer, frame.width));
  return <Pane {...frame} subject={`commits ${id}`} lines={shown} />;
}
