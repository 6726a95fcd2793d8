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

/** What an action needs of a list. */
export type Selection<Row> = Pick<RowList<Row>, 'screen' | 'rows' | 'selected' | 'action'>;

/** One part of each row, which some rows lack. On those its actions say `lacking`. */
export function partOf<Row, Part>(
  list: RowList<Row>,
  pick: (row: Row) => Part | undefined,
  lacking: string,
): Selection<Part> {
  const selected = (store: Store) => {
    const row = list.selected(store);
    return row && pick(row);
  };
  return {
    screen: list.screen,
    rows: (store) => list.rows(store).flatMap((row) => pick(row) ?? []),
    selected,
    action: (action) =>
      list.action({
        ...action,
        obstacle(row, store) {
          const part = pick(row);
          return part ? action.obstacle?.(part, store) : lacking;
        },
        run(store, row) {
          const part = pick(row);
          return part && action.run(store, part);
        },
      }),
  };
}
