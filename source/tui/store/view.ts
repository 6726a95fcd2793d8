import type { Theme } from '../theme.ts';
import { Cursor } from './cursor.ts';
import { Editor } from './editor.ts';
import { Scroll } from './scroll.ts';

/** For this long after a key, the user may be aiming the next one at a row. */
const IN_HAND_MS = 4000;

/** Where the user is, and what they have selected. */
export class View {
  /** The title of the screen on show. */
  screen = 'Worktrees';
  /** The title of the tab on show in a task's detail. */
  tab = 'Agent';
  /** The detail has the whole screen, and the keys that move scroll it. */
  isZoomed = false;
  theme: Theme = 'dark';
  isFiltering = false;
  /** A shell, an editor or an agent has the terminal, or is about to. */
  isHandedOver = false;
  /** It has the terminal now. */
  isLent = false;
  readonly filter = new Editor();
  readonly detail = new Scroll();
  /** Worktrees or snapshots, by id. */
  readonly marked = new Set<string>();
  /** Sessions that stay listed for this visit to the screen, though they are done with. */
  kept: readonly string[] = [];
  groupBy: 'owner' | 'repository' = 'owner';
  #inHand: NodeJS.Timeout | undefined;
  readonly #cursors = new Map<string, Cursor>();

  get isInHand(): boolean {
    return this.#inHand !== undefined;
  }

  /** Notes a key or a click. */
  touch(onLetGo: () => void): void {
    clearTimeout(this.#inHand);
    this.#inHand = setTimeout(() => {
      this.#inHand = undefined;
      onLetGo();
    }, IN_HAND_MS).unref();
  }

  keep(sessionKey: string): void {
    this.kept = [...this.kept, sessionKey];
  }

  /** Each screen keeps its own selection. */
  cursor(screen: string): Cursor {
    const cursor = this.#cursors.get(screen) ?? new Cursor();
    this.#cursors.set(screen, cursor);
    return cursor;
  }

  show(screen: string, rowId?: string): void {
    this.screen = screen;
    this.isZoomed = this.isFiltering = false;
    this.filter.text = '';
    this.marked.clear();
    this.kept = [];
    if (rowId) this.cursor(screen).select(rowId);
  }

  /** The rows in whose text every word of the filter is found. */
  matching<Row>(rows: readonly Row[], textOf: (row: Row) => (string | undefined)[]): readonly Row[] {
    const words = this.filter.text.toLowerCase().split(' ').filter(Boolean);
    if (words.length === 0) return rows;
    return rows.filter((row) => {
      const text = textOf(row).join(' ').toLowerCase();
      return words.every((word) => text.includes(word));
    });
  }
}
