import { isLive } from '../../model/entry.ts';
import { repositoryName } from '../../model/status-text.ts';
import type { WorktreeRecord } from '../../model/worktree.ts';
import { remembered } from './remembered.ts';
import { rowList } from './row-list.ts';

export { worktreeRows } from './task-rows.ts';

export const snapshotRows = rowList<WorktreeRecord>({
  screen: 'Snapshots',
  noun: 'snapshot',
  idOf: ({ id }) => id,
  rows: remembered(
    ({ lists, view }) => [lists.worktrees, lists.sessions, lists.cards, view.filter.text],
    ({ lists, view }) =>
      view
        .matching(
          lists.worktrees.filter((row) => !isLive(row)),
          (row) => [row.name, repositoryName(row.repoRoot), row.branch, row.ownerKind, lists.purposeOf(row)],
        )
        .toSorted((a, b) => (b.removedAt ?? 0) - (a.removedAt ?? 0)),
  ),
});
