import { Box } from 'ink';
import { useMemo } from 'react';
import { count } from '../../../model/text.ts';
import { Empty } from '../../components/empty.tsx';
import { Lines } from '../../components/lines.tsx';
import { Split, splitScreen } from '../../components/split.tsx';
import type { Task } from '../../data/tasks.ts';
import { adoptable } from '../../dialogs/adopt/index.ts';
import { useFreshStatus } from '../../hooks/use-fresh-status.ts';
import { useTasks } from '../../hooks/use-rows.ts';
import { useStore } from '../../hooks/use-store.ts';
import type { Store } from '../../store/store.ts';
import { type Group, taskGroups } from '../../store/task-rows.ts';
import type { Size } from '../../terminal/terminal.ts';
import { faint } from '../../text/line.ts';
import { TaskDetail } from './detail.tsx';
import { type Item, TaskTable } from './table.tsx';

export function Worktrees(size: Size) {
  const { selected, cursor } = useTasks();
  const isZoomed = useStore(({ view, dialogs }) => view.isZoomed || dialogs.current?.isDocked);
  const groups = useStore(taskGroups);
  const items = useMemo(() => groups.flatMap(withHeading), [groups]);
  const note = useStore(unmanagedNote);
  const panes = splitScreen(size, items.length + note.length - 1, { isZoomed });
  const at = selected ? items.indexOf(selected) : 0;
  const shown = panes.list
    ? cursor.window(items, at, panes.list.height - note.length)
    : items.slice(at, at + 1);
  useStatusOfShown(shown, selected);

  if (!selected)
    return <Empty list="worktrees" advice={(store) => [...adviceForNone(store), ...note]} {...size} />;
  const list = panes.list && (
    <Box flexDirection="column">
      <TaskTable items={shown} selected={selected} {...panes.list} height={panes.list.height - note.length} />
      <Lines lines={note.map((text) => faint(` ${text}`))} width={panes.list.width} />
    </Box>
  );
  return (
    <Split panes={panes} list={list}>
      <TaskDetail task={selected} {...panes.detail} />
    </Split>
  );
}

const withHeading = ({ title, tasks }: Group): Item[] => [
  tasks.length > 5 ? `${title} (${tasks.length})` : title,
  ...tasks,
];

const adviceForNone = ({ keymap }: Store) => [
  'No tasks yet.',
  `Press ${keymap.keyOf('new')}, say what you want done, and press enter. An agent starts on it, in a branch and a checkout of its own.`,
  `Whatever you remove is kept as a snapshot, under ${keymap.keyOf('show-snapshots')} Snapshots. Press ${keymap.keyOf('help')} for all the keys.`,
];

function unmanagedNote(store: Store): string[] {
  const { length } = adoptable(store);
  const key = store.keymap.keyOf('adopt');
  return length > 0 ? [`${count(length, 'git worktree')} not managed by Coppice: ${key} adopts one.`] : [];
}

function useStatusOfShown(shown: Item[], selected: Task | undefined): void {
  const visible = shown.flatMap((item) => (typeof item !== 'string' && item.worktree ? item : []));
  // A conflict may be mended from its other side.
  const rivals = useStore(({ conflicts }) => (selected?.worktree ? conflicts.of(selected.worktree) : []))
    .flatMap(({ otherId }) => otherId ?? [])
    .slice(0, 10);
  useFreshStatus({
    visible: [...new Set([...visible.map(({ id }) => id), ...rivals])],
    lively: visible
      .filter((task) => task === selected || task.session?.state === 'running')
      .map(({ id }) => id),
  });
}
