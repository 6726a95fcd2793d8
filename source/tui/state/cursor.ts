export const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(value, most));

/** The selected row of a list that changes under it. It stays on its row; if that goes, on its place. */
export class Cursor<Row> {
  /** How many rows were on show. */
  page = 1;
  readonly #idOf: (row: Row) => string;
  #id: string | undefined;
  #index = 0;
  #top = 0;

  constructor(idOf: (row: Row) => string) {
    this.#idOf = idOf;
  }

  /** With no id, the first row. */
  select(id?: string): void {
    this.#id = id;
    this.#index = 0;
  }

  current(rows: readonly Row[]): Row | undefined {
    return this.move(rows, 0);
  }

  move(rows: readonly Row[], by: number): Row | undefined {
    const found = rows.findIndex((row) => this.#idOf(row) === this.#id);
    this.#index = clamp((found < 0 ? this.#index : found) + by, 0, rows.length - 1);
    const row = rows[this.#index];
    this.#id = row && this.#idOf(row);
    return row;
  }

  /** The part of `items` to show, scrolled as little as keeps the one `at` and its neighbours in view. */
  window<Item>(items: readonly Item[], at: number, height: number): Item[] {
    const margin = height > 2 ? 1 : 0;
    this.page = Math.max(1, height - 1);
    this.#top = clamp(clamp(this.#top, at - height + 1 + margin, at - margin), 0, items.length - height);
    return items.slice(this.#top, this.#top + Math.max(0, height));
  }
}
