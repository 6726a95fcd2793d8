import type { Comment, DiffScope, FileDiff, ReviewDiff } from '../../../model/review.ts';
import type { WorktreeRecord } from '../../../model/worktree.ts';
import { inReadingOrder } from '../../diff/describe.ts';
import { FileView, type Row } from '../../diff/file-view.ts';
import { clamp } from '../../store/cursor.ts';
import type { Store } from '../../store/store.ts';
import type { Span } from '../../text/line.ts';

export const SCREEN = 'Review';

/** How many rows stay above a line that is jumped to. */
const LEAD = 4;

const slot = (): { review?: Review } => ({});

/** The review that is open, or was last. */
export const lastReview = (store: Store) => store.stateOf(slot);

/** What the review screen shows of one worktree, and where the reader is in it. */
export class Review {
  readonly worktree: WorktreeRecord;
  scope: DiffScope = 'all';
  /** Absent until the scope's diff is here. */
  diff: ReviewDiff | undefined;
  problem: string | undefined;
  /** The worktree has changed since `diff` was read. */
  hasNewer = false;
  /** Counts the reads, so that the answer to an earlier one is dropped. */
  reads = 0;
  turns: { n: number; prompt?: string; label?: string }[] = [];
  comments: Comment[] = [];
  /** The diff's files, then any others that have comments to send. */
  files: FileView[] = [];
  totals: Span[] = [];
  rows: Row[] = [];
  cursor = 0;
  top = 0;
  left = 0;
  /** The other end of a range. */
  anchor: number | undefined;
  /** How many rows make a page, as last drawn. */
  page = { down: 1, up: 1 };
  /** Where the last discard was, which its undo goes back to. */
  discarded: Row | undefined;
  search: RegExp | undefined;
  isInFileList = false;
  hidesFileList = false;
  /** The reader's choice, in place of what suits the width. */
  wantsSideBySide: boolean | undefined;
  #isSideBySide = false;

  constructor(worktree: WorktreeRecord) {
    this.worktree = worktree;
  }

  get row(): Row | undefined {
    return this.rows[this.cursor];
  }

  get isSideBySide(): boolean {
    return this.#isSideBySide;
  }

  set isSideBySide(isWanted: boolean) {
    if (isWanted === this.#isSideBySide) return;
    this.#isSideBySide = isWanted;
    this.update();
  }

  /** The rows of the range, or else the cursor's. */
  get selection(): Row[] {
    const { cursor, anchor = cursor } = this;
    return this.rows.slice(Math.min(anchor, cursor), Math.max(anchor, cursor) + 1);
  }

  /** A file that has not changed stays as it was unfolded. */
  show(diff: ReviewDiff | undefined, comments = this.comments): void {
    const known = new Map(this.files.map((file) => [file.version, file]));
    this.diff = diff;
    this.hasNewer = false;
    this.files = inReadingOrder(diff?.files ?? []).map(
      (file) => known.get(file.version) ?? new FileView(file),
    );
    for (const [index, file] of this.files.entries()) file.place = `${index + 1} of ${this.files.length}`;
    this.setComments(comments);
  }

  setComments(comments: Comment[]): void {
    this.comments = comments;
    const files = new Map(this.files.filter(isInDiff).map((file) => [file.diff.path, file]));
    for (const { file: path, sentAt } of this.diff ? comments : [])
      if (!sentAt && !files.has(path)) files.set(path, new FileView(unchanged(path)));
    this.files = [...files.values()];
    const commented = new Set(comments.map(({ file }) => file));
    const touched = this.files.filter((file) => file.comments.length > 0 || commented.has(file.diff.path));
    for (const file of touched) {
      file.comments = comments.filter((comment) => comment.file === file.diff.path);
      file.isBehind = this.hasNewer || typeof this.scope === 'number';
    }
    this.update(...touched);
  }

  /** Lays the rows out again after these files have changed. The cursor keeps its line and its place on the screen. */
  update(...changed: FileView[]): void {
    const { row, cursor, top } = this;
    for (const file of changed) file.changed();
    this.rows = ([] as Row[]).concat(...this.files.map((file) => file.rows(this.#isSideBySide)));
    this.anchor = undefined;
    this.cursor = clamp(
      row ? (findAgain(this.rows, row) ?? cursor) : 0,
      0,
      Math.max(0, this.rows.length - 1),
    );
    this.top = Math.max(0, this.cursor - (cursor - top));
  }

  /** With `above`, it scrolls so that this many rows are above the cursor. A range stays within its file. */
  goTo(index: number, above?: number): void {
    this.cursor = clamp(index, 0, Math.max(0, this.rows.length - 1));
    if (above !== undefined) this.top = Math.max(0, this.cursor - above);
    if (this.anchor !== undefined && this.rows[this.anchor]?.file !== this.row?.file) this.anchor = undefined;
  }

  jumpTo(index: number): void {
    this.goTo(index, this.rows[index]?.kind === 'header' ? 0 : LEAD);
  }

  goToRowLike(row: Row): void {
    const index = findAgain(this.rows, row);
    if (index !== undefined) this.jumpTo(index);
  }

  goToFile(file: FileView | undefined): void {
    const index = this.rows.findIndex((row) => row.file === file);
    if (index >= 0) this.jumpTo(index);
  }
}

export const isInDiff = (file: FileView) => file.version !== '';

const unchanged = (path: string): FileDiff => ({
  path,
  change: 'modified',
  version: '',
  added: 0,
  deleted: 0,
  hunks: [],
});

/** The same row, else the nearest line of the same file, else its header. */
function findAgain(rows: readonly Row[], wanted: Row): number | undefined {
  const first = rows.findIndex(({ file }) => file.diff.path === wanted.file.diff.path);
  if (first < 0) return undefined;
  let best = { index: first, distance: Number.POSITIVE_INFINITY };
  for (let index = first; rows[index]?.file === rows[first]?.file; index++) {
    const distance = distanceBetween(rows[index], wanted);
    if (distance < best.distance) best = { index, distance };
  }
  return best.index;
}

function distanceBetween(row: Row | undefined, wanted: Row): number {
  const far = Number.POSITIVE_INFINITY;
  if (row === wanted) return -1;
  if (wanted.kind === 'comment') {
    if (row?.kind === 'comment') return row.comment.id === wanted.comment.id ? -1 : far;
    return row?.kind === 'code' ? Math.abs((row.line.new ?? far) - wanted.comment.line) : far;
  }
  if (row?.kind !== 'code') return far;
  if (wanted.kind === 'gap')
    return Math.abs((row.line.old ?? far) - (wanted.file.diff.hunks[wanted.hunk]?.oldStart ?? 0));
  if (wanted.kind !== 'code') return far;
  const { old, new: now } = wanted.line;
  const before = (row.sides?.[0] ?? row.line).old;
  return now === undefined ? Math.abs((before ?? far) - (old ?? 0)) : Math.abs((row.line.new ?? far) - now);
}
