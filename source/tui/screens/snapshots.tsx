import { basename } from 'node:path';
import { ago, dueIn, REMOVAL_REASONS } from '../../model/status-text.ts';
import { formatSize, formatSpan, someOf } from '../../model/text.ts';
import type { WorktreeDetails, WorktreeRecord } from '../../model/worktree.ts';
import { DiffPane } from '../components/diff-pane.tsx';
import { Empty, type ScreenProps } from '../components/empty.tsx';
import { type Column, Grid, type GridRow } from '../components/grid.tsx';
import { Split, splitScreen } from '../components/split.tsx';
import { useAnswer } from '../data/use-answer.ts';
import { useStatuses } from '../data/use-statuses.ts';
import { snapshotRows } from '../state/rows.ts';
import { faint, strong } from '../text/line.ts';
import { margin } from '../text/states.ts';
import { type Fact, facts } from '../text/wrap.ts';
import type { Ui } from '../ui.ts';

const COLUMNS: Column[] = [
  { title: '   NAME' },
  { title: 'REPO', most: 10 },
  { title: 'OWNER' },
  { title: 'WHY' },
  { title: 'AGO' },
  { title: 'LEFT' },
];

const advice = (isExact: boolean) => [
  'No snapshots.',
  `A worktree that is removed, merged or cleaned up leaves a snapshot here, from which enter brings it back ${isExact ? 'exactly as it was' : 'without its ignored and staged files'}.`,
  'Press 1 for the worktrees.',
];

export function Snapshots({ ui, ...size }: ScreenProps) {
  const { view } = ui;
  const rows = snapshotRows(ui);
  const selected = view.snapshot.current(rows);
  const panes = splitScreen(size, rows.length, view);
  const shown =
    panes.list && selected ? view.snapshot.window(rows, rows.indexOf(selected), panes.list.height - 1) : [];
  useStatuses(ui, { visible: shown.map(({ id }) => id), lively: [] });
  if (!selected)
    return <Empty ui={ui} list="worktrees" advice={advice(ui.client.restoresExactly)} {...size} />;
  const gridRows = shown.map((row) => toRow(ui, row, row === selected));
  return (
    <Split panes={panes} list={panes.list && <Grid columns={COLUMNS} rows={gridRows} {...panes.list} />}>
      <Preview ui={ui} snapshot={selected} {...panes.detail} />
    </Split>
  );
}

function toRow(ui: Ui, snapshot: WorktreeRecord, isSelected: boolean): GridRow {
  const { id, name, repoRoot, ownerKind, removedAt = 0 } = snapshot;
  const { removalReason, expiresAt } = ui.statuses.of(id) ?? {};
  const now = ui.host.now();
  return {
    id,
    isSelected,
    cells: [
      [margin(isSelected, ui.view.marked.has(id)), name, faint(` ${ui.lists.purposeOf(snapshot) ?? ''}`)],
      faint(basename(repoRoot)),
      ownerKind,
      removalReason ? REMOVAL_REASONS[removalReason] : '',
      faint(formatSpan(now - removedAt)),
      faint(removalReason && expiresAt ? formatSpan(expiresAt - now) : ''),
    ],
  };
}

function Preview({ ui, snapshot, ...size }: ScreenProps & { snapshot: WorktreeRecord }) {
  const { id, name, branch, removedAt = 0 } = snapshot;
  const status = useAnswer(ui, 'worktrees.show', { id }, removedAt).value?.status;
  const now = ui.host.now();
  const expiry = status?.expiresAt ? `; expires ${dueIn(status.expiresAt, now)}` : '';
  const preface = facts(
    [['Removed', ago(removedAt, now) + expiry], ...(status ? storeFacts(status) : [])],
    size.width,
  );
  const head = [[strong(name), faint(` · ${branch}`)]];
  return <DiffPane ui={ui} id={id} head={head} preface={[...preface, '']} {...size} />;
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
