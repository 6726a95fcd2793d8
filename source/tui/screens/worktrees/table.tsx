import { aheadBehind, lineCounts, repositoryName } from '../../../model/status-text.ts';
import { formatSpan } from '../../../model/text.ts';
import type { WorktreeRecord } from '../../../model/worktree.ts';
import { type Column, Table, type TableRow } from '../../components/table.tsx';
import { useStore } from '../../hooks/use-store.ts';
import type { Store } from '../../store/store.ts';
import type { Size } from '../../terminal/terminal.ts';
import { faint, strong, toned } from '../../text/line.ts';
import { margin, worktreeState } from '../../text/states.ts';
import { conflictsOf } from './conflicts.ts';

/** A worktree, or the heading of a group. */
export type Item = WorktreeRecord | string;

const COLUMNS: Column[] = [
  { title: '   NAME' },
  { title: 'REPO', most: 12 },
  { title: 'STATE', least: 10 },
  { title: 'CHANGES', least: 9 },
  { title: '↑↓', least: 4 },
  { title: 'IDLE' },
];

export function WorktreeTable({
  items,
  selected,
  ...size
}: Size & { items: Item[]; selected: WorktreeRecord }) {
  const rows = useStore((store) =>
    items.map((item) =>
      typeof item === 'string' ? { cells: [strong(` ${item}`)] } : toRow(store, item, item === selected),
    ),
  );
  return <Table columns={COLUMNS} rows={rows} {...size} />;
}

function toRow(store: Store, worktree: WorktreeRecord, isSelected: boolean): TableRow {
  const { statuses, lists, view, host } = store;
  const { id, name, repoRoot, lastActiveAt } = worktree;
  const status = statuses.of(id);
  const [added = '', deleted = ''] = status ? lineCounts(status).split(' ') : [];
  const conflict = conflictsOf(store, worktree).length > 0 ? toned('warning', ' ⚡') : '';
  return {
    isSelected,
    cells: [
      [margin(isSelected, view.marked.has(id)), name, faint(` ${lists.purposeOf(worktree) ?? ''}`)],
      faint(repositoryName(repoRoot)),
      worktreeState(store, worktree),
      [toned('good', added), ' ', toned('bad', deleted), conflict],
      status ? aheadBehind(status) : '',
      faint(formatSpan(host.now() - (status?.activeAt ?? lastActiveAt))),
    ],
  };
}
