import type { RowList } from '../store/row-list.ts';
import { taskRows } from '../store/task-rows.ts';
import { snapshotRows } from '../store/worktree-rows.ts';
import { useStore } from './use-store.ts';

/** A screen's rows, the selected one, and the cursor that says which of them are in view. */
export function useRows<Row>(list: RowList<Row>) {
  return useStore((store) => ({
    rows: list.rows(store),
    selected: list.selected(store),
    cursor: store.view.cursor(list.screen),
  }));
}

export const useTasks = () => useRows(taskRows);
export const useSnapshots = () => useRows(snapshotRows);
