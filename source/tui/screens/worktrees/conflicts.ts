import { isLive } from '../../../model/entry.ts';
import { someOf } from '../../../model/text.ts';
import type { WorktreeRecord } from '../../../model/worktree.ts';
import { useStore } from '../../hooks/use-store.ts';
import type { Store } from '../../store/store.ts';

/** "main: a.ts, b.ts" for each. */
export function conflictsOf({ conflicts, lists, statuses }: Store, worktree: WorktreeRecord): string[] {
  return conflicts.of(worktree).flatMap(({ otherId, files }) => {
    const other = otherId
      ? lists.worktrees.find((row) => row.id === otherId && isLive(row))?.name
      : (statuses.of(worktree.id)?.target ?? 'its target');
    return other ? `${other}: ${someOf(files, 20)}` : [];
  });
}

export const useConflicts = (worktree: WorktreeRecord) => useStore((store) => conflictsOf(store, worktree));
