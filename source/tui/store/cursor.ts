export const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(value, most));

/** The selected row of a list that changes under it. It stays on its row; if that goes, it goes to a neighbour. */
export class Cursor {
  id: string | undefined;
  /** How many rows were on show. */
  page = 1;
  #ids: readonly string[] = [];
  #index = 0;
  #top = 0;

  /** With no id, the first row. */
  select(id?: string): void {
    this.id = id;
    this.#ids = [];
  }

  /** Returns the index of the row that it is then on, or -1 in an empty list. */
  move(ids: readonly string[], by: number): number {
    if (ids.length === 0) return -1;
    const found = ids.indexOf(this.id ?? '');
    this.#index = clamp((found < 0 ? this.#neighbourIn(ids) : found) + by, 0, ids.length - 1);
    this.#ids = ids;
    this.id = ids[this.#index];
    return this.#index;
  }

  /** The nearest row that is still there, looking down first. */
  #neighbourIn(ids: readonly string[]): number {
    const left = new Set(ids);
    const nearest = [...this.#ids.slice(this.#index), ...this.#ids.slice(0, this.#index).reverse()];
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
