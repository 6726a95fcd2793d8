import type { Card, CardStatus } from '../../model/card.ts';
import type { SessionRow } from '../../model/session.ts';
import type { WorktreeRecord } from '../../model/worktree.ts';
import { Cursor } from './cursor.ts';
import { Editor } from './editor.ts';
import { Scroll } from './scroll.ts';

export const SCREENS = ['Worktrees', 'Snapshots', 'Sessions', 'Board', 'Activity'] as const;
export type ScreenName = (typeof SCREENS)[number];

export const TABS = ['Diff', 'Commits', 'Output', 'Info'] as const;
type Tab = (typeof TABS)[number];

const byId = ({ id }: { id: string }) => id;

/** Where the user is, and what they have selected. */
export class View {
  screen: ScreenName = 'Worktrees';
  tab: Tab = 'Diff';
  /** The detail has the whole screen, and the keys that move scroll it. */
  isZoomed = false;
  isFiltering = false;
  readonly filter = new Editor();
  readonly detail = new Scroll();
  readonly worktree = new Cursor<WorktreeRecord>(byId);
  readonly snapshot = new Cursor<WorktreeRecord>(byId);
  readonly session = new Cursor<SessionRow>(({ key }) => key);
  readonly card = new Cursor<Card>(byId);
  column: CardStatus = 'ready';
  cardId: string | undefined;
  /** Worktrees or snapshots, by id. */
  readonly marked = new Set<string>();
  /** Sessions that were read on this visit. They keep their place, so that the list holds still. */
  readonly justSeen = new Set<string>();
  /** The sessions that had failed by the last key, unless that only moved the cursor. */
  noticed = new Set<string>();

  show(screen: ScreenName): void {
    this.screen = screen;
    this.isZoomed = this.isFiltering = false;
    this.filter.text = '';
    this.marked.clear();
    this.justSeen.clear();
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
