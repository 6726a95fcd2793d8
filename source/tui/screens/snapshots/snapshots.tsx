import { REMOVAL_REASONS, repositoryName } from '../../../model/status-text.ts';
import { formatSpan } from '../../../model/text.ts';
import type { WorktreeRecord } from '../../../model/worktree.ts';
import { Empty } from '../../components/empty.tsx';
import { Split, splitScreen } from '../../components/split.tsx';
import { type Column, Table, type TableRow } from '../../components/table.tsx';
import { useFreshStatus } from '../../hooks/use-fresh-status.ts';
import { useSnapshots } from '../../hooks/use-rows.ts';
import { useStore, useView } from '../../hooks/use-store.ts';
import type { Store } from '../../store/store.ts';
import type { Size } from '../../terminal/terminal.ts';
import { faint } from '../../text/line.ts';
import { margin } from '../../text/states.ts';
import { SnapshotPreview } from './preview.tsx';

const COLUMNS: Column[] = [
  { title: '   NAME' },
  { title: 'REPO', most: 10 },
  { title: 'OWNER' },
  { title: 'WHY' },
  { title: 'AGO' },
  { title: 'LEFT' },
];

const advice = ({ client, keymap }: Store) => [
  'No snapshots.',
  `A worktree that is removed, merged or cleaned up leaves a snapshot here, from which ${keymap.keyOf('restore')} brings it back ${client.restoresExactly ? 'exactly as it was' : 'without its ignored and staged files'}.`,
  `Press ${keymap.keyOf('show-worktrees')} for the tasks.`,
];

export function Snapshots(size: Size) {
  const { rows, selected, cursor } = useSnapshots();
  const { isZoomed } = useView();
  const panes = splitScreen(size, rows.length, { isZoomed });
  const shown =
    panes.list && selected ? cursor.window(rows, rows.indexOf(selected), panes.list.height - 1) : [];
  const tableRows = useStore((store) => shown.map((row) => toRow(store, row, row === selected)));
  useFreshStatus({ visible: shown.map(({ id }) => id), lively: [] });
  if (!selected) return <Empty list="worktrees" advice={advice} {...size} />;
  return (
    <Split panes={panes} list={panes.list && <Table columns={COLUMNS} rows={tableRows} {...panes.list} />}>
      <SnapshotPreview snapshot={selected} {...panes.detail} />
    </Split>
  );
}

function toRow(
  { statuses, lists, view, host }: Store,
  snapshot: WorktreeRecord,
  isSelected: boolean,
): TableRow {
  const { id, name, repoRoot, ownerKind, removedAt = 0 } = snapshot;
  const { removalReason, expiresAt } = statuses.of(id) ?? {};
  return {
    isSelected,
    onClick: () => view.cursor(view.screen).select(id),
    cells: [
      [margin(isSelected, view.marked.has(id)), name, faint(` ${lists.purposeOf(snapshot) ?? ''}`)],
      faint(repositoryName(repoRoot)),
      ownerKind,
      removalReason ? REMOVAL_REASONS[removalReason] : '',
      faint(formatSpan(host.now() - removedAt)),
      faint(removalReason && expiresAt ? formatSpan(expiresAt - host.now()) : ''),
    ],
  };
}
