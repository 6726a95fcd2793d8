import { Box } from 'ink';
import { useMemo } from 'react';
import { count } from '../../../model/text.ts';
import type { OwnerKind, WorktreeRecord } from '../../../model/worktree.ts';
import { Empty } from '../../components/empty.tsx';
import { Lines } from '../../components/lines.tsx';
import { Split, splitScreen } from '../../components/split.tsx';
import { isBusy } from '../../data/sessions.ts';
import { adoptable } from '../../dialogs/adopt/index.ts';
import { useFreshStatus } from '../../hooks/use-fresh-status.ts';
import { useWorktrees } from '../../hooks/use-rows.ts';
import { useLists, useStore, useView } from '../../hooks/use-store.ts';
import type { Size } from '../../terminal/terminal.ts';
import { faint } from '../../text/line.ts';
import { WorktreeDetail } from './detail.tsx';
import { type Item, WorktreeTable } from './table.tsx';

const OWNERS: Record<OwnerKind, string> = { session: 'Session', workboard: 'Workboard', manual: 'Manual' };

const ADVICE = [
  'No worktrees yet.',
  'Press n to make one: a branch and a checkout for one task. Give it an agent and a prompt, and the agent starts work there.',
  'Whatever you remove waits under 2 Snapshots. Press ? for all the keys.',
];

export function Worktrees(size: Size) {
  const { rows, selected, cursor } = useWorktrees();
  const { isZoomed } = useView();
  const unmanaged = useStore(adoptable).length;
  const items = useMemo(() => withHeadings(rows), [rows]);
  const note =
    unmanaged > 0 ? [`${count(unmanaged, 'git worktree')} not managed by Coppice: A adopts one.`] : [];
  const panes = splitScreen(size, items.length + note.length, { isZoomed });
  const at = selected ? items.indexOf(selected) : 0;
  const shown = panes.list
    ? cursor.window(items, at, panes.list.height - 1 - note.length)
    : items.slice(at, at + 1);
  useStatusOfShown(shown, selected);

  if (!selected) return <Empty list="worktrees" advice={[...ADVICE, ...note]} {...size} />;
  const list = panes.list && (
    <Box flexDirection="column">
      <WorktreeTable
        items={shown}
        selected={selected}
        {...panes.list}
        height={panes.list.height - note.length}
      />
      <Lines lines={note.map((text) => faint(` ${text}`))} width={panes.list.width} />
    </Box>
  );
  return (
    <Split panes={panes} list={list}>
      <WorktreeDetail worktree={selected} {...panes.detail} />
    </Split>
  );
}

function withHeadings(rows: readonly WorktreeRecord[]): Item[] {
  return Object.entries(OWNERS).flatMap(([owner, heading]) => {
    const own = rows.filter(({ ownerKind }) => ownerKind === owner);
    return own.length > 0 ? [own.length > 5 ? `${heading} (${own.length})` : heading, ...own] : [];
  });
}

function useStatusOfShown(shown: Item[], selected: WorktreeRecord | undefined): void {
  const visible = shown.flatMap((item) => (typeof item === 'string' ? [] : item.id));
  const running = useLists()
    .sessions.filter(isBusy)
    .map(({ worktree }) => worktree?.id);
  // A conflict may be mended from its other side.
  const rivals = useStore(({ conflicts }) => (selected ? conflicts.of(selected) : []))
    .flatMap(({ otherId }) => otherId ?? [])
    .slice(0, 10);
  useFreshStatus({
    visible: [...new Set([...visible, ...rivals])],
    lively: visible.filter((id) => id === selected?.id || running.includes(id)),
  });
}
