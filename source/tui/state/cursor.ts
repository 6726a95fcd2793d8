export const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(value, most));

/** The selected row of a list that changes under it. It stays on its row; if that goes, it goes to a neighbour. */
export class Cursor<Row> {
  /** How many rows were on show. */
  page = 1;
  readonly #idOf: (row: Row) => string;
  #id: string | undefined;
  #rows: readonly Row[] = [];
  #index = 0;
  #top = 0;

  constructor(idOf: (row: Row) => string) {
    this.#idOf = idOf;
  }

  /** With no id, the first row. */
  select(id?: string): void {
    this.#id = id;
    this.#rows = [];
  }

  current(rows: readonly Row[]): Row | undefined {
    return this.move(rows, 0);
  }

  move(rows: readonly Row[], by: number): Row | undefined {
    if (rows.length === 0) return undefined;
    const found = rows.findIndex((row) => this.#idOf(row) === this.#id);
    this.#index = clamp((found < 0 ? this.#neighbourIn(rows) : found) + by, 0, rows.length - 1);
    this.#rows = rows;
    const row = rows[this.#index];
    this.#id = row && this.#idOf(row);
    return row;
  }

  /** The nearest row that is still there, looking down first. */
  #neighbourIn(rows: readonly Row[]): number {
    const ids = rows.map(this.#idOf);
    const left = new Set(ids);
    const before = this.#rows.map(this.#idOf);
    const nearest = [...before.slice(this.#index), ...before.slice(0, this.#index).reverse()];
    return Math.max(0, ids.indexOf(nearest.find((id) => left.has(id)) ?? ''));
  }

  /** The part of `items` to show, scrolled as little as keeps the one `at` and its neighbours in view. */
  window<Item>(items: readonly Item[], at: number, height: number): Item[] {
    const margin = height > 2 ? 1 : 0;
    this.page = Math.max(1, height - 1);
    this.#top = clamp(clamp(this.#top, at - height + 1 + margin, at - margin), 0, items.length - height);
    return items.slice(this.#top, this.#top + Math.max(0, height));
  }
}
