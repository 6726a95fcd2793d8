import { ago, dueIn } from '../../../model/status-text.ts';
import { formatSize, someOf } from '../../../model/text.ts';
import type { WorktreeDetails, WorktreeRecord } from '../../../model/worktree.ts';
import { DiffPane } from '../../components/diff-pane.tsx';
import { useAnswer } from '../../hooks/use-answer.ts';
import { useHost } from '../../hooks/use-store.ts';
import type { Size } from '../../terminal/terminal.ts';
import { faint, strong } from '../../text/line.ts';
import { type Fact, facts } from '../../text/wrap.ts';

export function SnapshotPreview({ snapshot, ...size }: Size & { snapshot: WorktreeRecord }) {
  const { id, name, branch, removedAt = 0 } = snapshot;
  const status = useAnswer('worktrees.show', { id }, removedAt).value?.status;
  const now = useHost().now();
  const expiry = status?.expiresAt ? `; expires ${dueIn(status.expiresAt, now)}` : '';
  const preface = facts(
    [['Removed', ago(removedAt, now) + expiry], ...(status ? storeFacts(status) : [])],
    size.width,
  );
  const head = [[strong(name), faint(` · ${branch}`)]];
  return <DiffPane id={id} head={head} preface={[...preface, '']} {...size} />;
}

function storeFacts({ sizeBytes, kept = [], keptCount = 0, dropped = [] }: WorktreeDetails): Fact[] {
  const largest = kept.slice(0, 8).map((file) => `${file.path} (${formatSize(file.sizeBytes)})`);
  const more = keptCount > largest.length ? ` and ${keptCount - largest.length} more` : '';
  return [
    ['Size', sizeBytes !== undefined && `${formatSize(sizeBytes)} outside git`],
    ['Kept', largest.join(', ') + more],
    ['Dropped', someOf(dropped)],
  ];
}
