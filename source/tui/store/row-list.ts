import type { Action } from '../keymap/action.ts';
import type { Distance } from '../screens/screen.ts';
import type { Store } from './store.ts';

type Source<Row> = {
  /** The title of the screen whose cursor it moves. */
  screen: string;
  noun: string;
  idOf(row: Row): string;
  /** Filtered and in order. */
  rows(store: Store): readonly Row[];
};

export type RowAction<Row> = Omit<Action, 'run' | 'obstacle'> & {
  obstacle?(row: Row, store: Store): string | undefined;
  run(store: Store, row: Row): unknown;
};

export type RowList<Row> = ReturnType<typeof rowList<Row>>;

/** The rows of a screen, of which one is selected. */
export function rowList<Row>(source: Source<Row>) {
  const moveBy = (store: Store, by: number): Row | undefined => {
    const rows = source.rows(store);
    return rows[store.view.cursor(source.screen).move(rows.map(source.idOf), by)];
  };
  const selected = (store: Store) => moveBy(store, 0);
  return {
    ...source,
    selected,
    move: (store: Store, distance: Distance) =>
      moveBy(store, distance(store.view.cursor(source.screen).page)),
    /** Makes an action on the selected row. */
    action: (action: RowAction<Row>): Action => ({
      ...action,
      obstacle(store) {
        const row = selected(store);
        return row ? action.obstacle?.(row, store) : `No ${source.noun} is selected.`;
      },
      run(store) {
        const row = selected(store);
        return row && action.run(store, row);
      },
    }),
  };
}
