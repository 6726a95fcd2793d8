import { lineCounts, repositoryName } from '../../../model/status-text.ts';
import { formatSpan } from '../../../model/text.ts';
import type { WorktreeRecord } from '../../../model/worktree.ts';
import { type Column, Table, type TableRow } from '../../components/table.tsx';
import { needsYou } from '../../data/sessions.ts';
import { repositoryOf, type Task } from '../../data/tasks.ts';
import { useStore } from '../../hooks/use-store.ts';
import type { Store } from '../../store/store.ts';
import type { Size } from '../../terminal/terminal.ts';
import { faint, type Line, strong, textOf, toned } from '../../text/line.ts';
import { margin, taskState } from '../../text/states.ts';
import { BADGES } from './badges.ts';
import { conflictsOf } from './conflicts.ts';

/** A task, or the heading of a group. */
export type Item = Task | string;

const COLUMNS: Column[] = [
  { title: 'name' },
  { title: 'repository', most: 12 },
  { title: 'state', least: 10 },
  { title: 'changes', least: 9 },
  { title: 'badges', least: 4, most: 22 },
  { title: 'idle', least: 3 },
];

export function TaskTable({ items, selected, ...size }: Size & { items: Item[]; selected: Task }) {
  const rows = useStore((store) =>
    items.map((item) =>
      typeof item === 'string' ? { cells: [strong(` ${item}`)] } : toRow(store, item, item === selected),
    ),
  );
  return <Table columns={COLUMNS} rows={rows} hasHeadings={false} {...size} />;
}

function toRow(store: Store, task: Task, isSelected: boolean): TableRow {
  const { statuses, lists, view, host } = store;
  const { id, name, worktree, session } = task;
  const purpose = worktree && (lists.purposeOf(worktree) ?? session?.label);
  const activeAt = Math.max(
    statuses.of(id)?.activeAt ?? worktree?.lastActiveAt ?? 0,
    session?.updatedAt ?? 0,
  );
  return {
    isSelected,
    onClick: () => view.cursor(view.screen).select(id),
    cells: [
      [
        margin(isSelected, view.marked.has(id)),
        toned(session && needsYou(session) ? 'strong' : undefined, name),
        faint(purpose && purpose !== name ? ` ${purpose}` : ''),
      ],
      faint(view.groupBy === 'owner' ? repositoryName(repositoryOf(task) ?? '') : ''),
      taskState(store, task),
      ...(worktree ? gitCells(store, worktree) : ['', '']),
      faint(formatSpan(host.now() - activeAt)),
    ],
  };
}

function gitCells(store: Store, worktree: WorktreeRecord): Line[] {
  const status = store.statuses.of(worktree.id);
  const [added = '', deleted = ''] = status ? lineCounts(status).split(' ') : [];
  const conflict = conflictsOf(store, worktree).length > 0 ? toned('warning', ' ⚡') : '';
  const badges = status ? BADGES.map((badge) => badge(status, worktree, store) ?? '').filter(textOf) : [];
  return [
    [toned('good', added), ' ', toned('bad', deleted), conflict],
    badges.flatMap((badge) => [' ', badge]).slice(1),
  ];
}
