import { basename } from 'node:path';
import { Box } from 'ink';
import { aheadBehind, lineCounts } from '../../model/status-text.ts';
import { count, formatSpan } from '../../model/text.ts';
import type { OwnerKind, WorktreeRecord } from '../../model/worktree.ts';
import { adoptable } from '../actions/adopt.ts';
import { Empty, type ScreenProps } from '../components/empty.tsx';
import { type Column, Grid, type GridRow } from '../components/grid.tsx';
import { Lines } from '../components/lines.tsx';
import { Split, splitScreen } from '../components/split.tsx';
import { useStatuses } from '../data/use-statuses.ts';
import { isBusy, worktreeRows } from '../state/rows.ts';
import { faint, strong, toned } from '../text/line.ts';
import { margin, worktreeState } from '../text/states.ts';
import type { Ui } from '../ui.ts';
import { conflictsOf, WorktreeDetail } from './worktree-detail.tsx';

const COLUMNS: Column[] = [
  { title: '   NAME' },
  { title: 'REPO', most: 12 },
  { title: 'STATE', least: 10 },
  { title: 'CHANGES', least: 9 },
  { title: '↑↓', least: 4 },
  { title: 'IDLE' },
];

const OWNERS: Record<OwnerKind, string> = { session: 'Session', workboard: 'Workboard', manual: 'Manual' };

const ADVICE = [
  'No worktrees yet.',
  'Press n to make one: a branch and a checkout for one task. Give it an agent and a prompt, and the agent starts work there.',
  'Whatever you remove waits under 2 Snapshots. Press ? for all the keys.',
];

export function Worktrees({ ui, ...size }: ScreenProps) {
  const { view, lists } = ui;
  const rows = worktreeRows(ui);
  const selected = view.worktree.current(rows);
  const items = withHeadings(rows);
  const unmanaged = adoptable(ui).length;
  const note =
    unmanaged > 0 ? [`${count(unmanaged, 'git worktree')} not managed by Coppice: A adopts one.`] : [];
  const panes = splitScreen(size, items.length + note.length, view);
  const at = selected ? items.indexOf(selected) : 0;
  const shown = panes.list
    ? view.worktree.window(items, at, panes.list.height - 1 - note.length)
    : items.slice(at, at + 1);
  const visible = shown.flatMap((item) => (typeof item === 'string' ? [] : item.id));
  const running = lists.sessions.filter(isBusy).map(({ worktree }) => worktree?.id);
  // A conflict may be mended from its other side.
  const rivals = selected
    ? ui.conflicts
        .of(selected)
        .flatMap(({ otherId }) => otherId ?? [])
        .slice(0, 10)
    : [];
  useStatuses(ui, {
    visible: [...new Set([...visible, ...rivals])],
    lively: visible.filter((id) => id === selected?.id || running.includes(id)),
  });

  if (!selected) return <Empty ui={ui} list="worktrees" advice={[...ADVICE, ...note]} {...size} />;
  const gridRows = shown.map((item) =>
    typeof item === 'string' ? { id: item, cells: [strong(` ${item}`)] } : toRow(ui, item, item === selected),
  );
  const list = panes.list && (
    <Box flexDirection="column">
      <Grid
        columns={COLUMNS}
        rows={gridRows}
        width={panes.list.width}
        height={panes.list.height - note.length}
      />
      <Lines lines={note.map((text) => faint(` ${text}`))} width={panes.list.width} />
    </Box>
  );
  return (
    <Split panes={panes} list={list}>
      <WorktreeDetail ui={ui} worktree={selected} {...panes.detail} />
    </Split>
  );
}

function withHeadings(rows: WorktreeRecord[]): (WorktreeRecord | string)[] {
  return Object.entries(OWNERS).flatMap(([owner, heading]) => {
    const own = rows.filter(({ ownerKind }) => ownerKind === owner);
    return own.length > 0 ? [own.length > 5 ? `${heading} (${own.length})` : heading, ...own] : [];
  });
}

function toRow(ui: Ui, worktree: WorktreeRecord, isSelected: boolean): GridRow {
  const { id, name, repoRoot, lastActiveAt } = worktree;
  const status = ui.statuses.of(id);
  const [added = '', deleted = ''] = status ? lineCounts(status).split(' ') : [];
  const conflict = conflictsOf(ui, worktree).length > 0 ? toned('warning', ' ⚡') : '';
  return {
    id,
    isSelected,
    cells: [
      [margin(isSelected, ui.view.marked.has(id)), name, faint(` ${ui.lists.purposeOf(worktree) ?? ''}`)],
      faint(basename(repoRoot)),
      worktreeState(ui, worktree),
      [toned('good', added), ' ', toned('bad', deleted), conflict],
      status ? aheadBehind(status) : '',
      faint(formatSpan(ui.host.now() - (status?.activeAt ?? lastActiveAt))),
    ],
  };
}
