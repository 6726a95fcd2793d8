import { isLive } from '../../model/entry.ts';
import { count } from '../../model/text.ts';
import type { WorktreeRecord } from '../../model/worktree.ts';
import type { Action } from '../keymap/action.ts';
import { move } from '../keymap/moving.ts';
import type { RowAction, Selection } from '../store/row-list.ts';
import type { Store } from '../store/store.ts';
import { worktreeRows } from '../store/task-rows.ts';

type Worktrees = Selection<WorktreeRecord>;
type ManyAction = Omit<Action, 'run' | 'obstacle'> & { run(store: Store, rows: WorktreeRecord[]): unknown };

/** One that has been removed or restored since it was marked has left the screen, and does not count. */
export function markedRows({ lists, view }: Store): WorktreeRecord[] {
  const showsLive = view.screen === worktreeRows.screen;
  return lists.worktrees.filter((row) => view.marked.has(row.id) && isLive(row) === showsLive);
}

export const markAction = (list: Worktrees) =>
  list.action({
    name: 'mark',
    keys: ['space'],
    label: 'mark',
    help: 'Mark or unmark, to act on several',
    run(store, { id }) {
      if (!store.view.marked.delete(id)) store.view.marked.add(id);
      move(store, () => 1);
    },
  });

/** An action on the marked rows, or else the selected one. It never acts on a row that is hidden. */
export const onMarked = (list: Worktrees, action: ManyAction) =>
  list.action({
    ...action,
    obstacle(_selected, store) {
      const marked = markedRows(store);
      if (marked.length > 0 && store.view.isZoomed)
        return `The zoom hides the marked rows. Press ${store.keymap.keyOf('back')} to leave it.`;
      const listed = marked.length > 0 ? list.rows(store) : [];
      const hidden = marked.filter((row) => !listed.includes(row)).length;
      return hidden > 0
        ? `The filter hides ${count(hidden, 'marked row')}. Press ${store.keymap.keyOf('back')} to clear it.`
        : undefined;
    },
    run(store, selected) {
      const marked = markedRows(store);
      return action.run(store, marked.length > 0 ? marked : [selected]);
    },
  });

/** An action on the selected row, which refuses while others are marked. */
export const onOne = <Row>(list: Selection<Row>, action: RowAction<Row>) =>
  list.action({
    ...action,
    obstacle: (selected, store) =>
      markedRows(store).some((row) => row.id !== store.view.cursor(list.screen).id)
        ? `That key acts on one row at a time, and others are marked. Press ${store.keymap.keyOf('back')} to clear the marks.`
        : action.obstacle?.(selected, store),
  });
