import { isLive } from '../../model/entry.ts';
import { repositoryName } from '../../model/status-text.ts';
import type { OwnerKind, WorktreeRecord } from '../../model/worktree.ts';
import { rowList } from './row-list.ts';
import type { Store } from './store.ts';

const OWNER_ORDER: OwnerKind[] = ['session', 'workboard', 'manual'];

export const worktreeRows = rowList<WorktreeRecord>({
  screen: 'Worktrees',
  noun: 'worktree',
  idOf: ({ id }) => id,
  rows: remembered((rows) =>
    OWNER_ORDER.flatMap((owner) => rows.filter((row) => isLive(row) && row.ownerKind === owner)),
  ),
});

export const snapshotRows = rowList<WorktreeRecord>({
  screen: 'Snapshots',
  noun: 'snapshot',
  idOf: ({ id }) => id,
  rows: remembered((rows) =>
    rows.filter((row) => !isLive(row)).toSorted((a, b) => (b.removedAt ?? 0) - (a.removedAt ?? 0)),
  ),
});

/** Filters and arranges only after a change: every key in the footer asks for the selected row, on every frame. */
function remembered(arrange: (rows: readonly WorktreeRecord[]) => WorktreeRecord[]) {
  let last = { sources: [] as unknown[], rows: [] as WorktreeRecord[] };
  return ({ lists, view }: Store) => {
    const sources = [lists.worktrees, lists.sessions, lists.cards, view.filter.text];
    if (sources.every((source, index) => source === last.sources[index])) return last.rows;
    const matches = view.matching(lists.worktrees, (row) => [
      row.name,
      repositoryName(row.repoRoot),
      row.branch,
      row.ownerKind,
      lists.purposeOf(row),
    ]);
    last = { sources, rows: arrange(matches) };
    return last.rows;
  };
}
