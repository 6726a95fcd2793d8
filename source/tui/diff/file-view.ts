import type { Comment, FileDiff, Hunk } from '../../model/review.ts';
import { addLines, type CodeLine, sideBySide } from './code-lines.ts';
import { factsOf } from './describe.ts';
import { placeComments } from './place-comments.ts';

/** What the cursor can stand on. A row may take several lines of the screen. */
export type Row = { file: FileView } & (
  | { kind: 'header' }
  | { kind: 'fact'; text: string }
  /** Lines that are there for the asking. */
  | { kind: 'fold' }
  /** Unchanged lines before the hunk of this number. */
  | { kind: 'gap'; hunk: number; length: number }
  /** In one column, `line` is all that it shows. Side by side it is the right one, if there is one. */
  | { kind: 'code'; line: CodeLine; sides?: [CodeLine | undefined, CodeLine | undefined] }
  | { kind: 'comment'; comment: Comment; isInPlace: boolean }
);

/** The unchanged lines on show in a gap: those after the hunk above, and those before the hunk below. */
type Context = { upper: string[]; lower: string[] };

/** One file of a diff, as far as it has been unfolded. */
export class FileView {
  diff: FileDiff;
  /** That of the diff as it was listed, which a viewed mark goes by. */
  readonly version: string;
  isOpen: boolean;
  isViewed: boolean;
  comments: Comment[] = [];
  /** The comments' numbers are those of the file on disk, which may be ahead of this diff. */
  isBehind = false;
  /** Which of the review's files it is, as "3 of 40". */
  place = '';
  /** How many digits its line numbers need. */
  digits = 3;
  readonly context = new Map<number, Context>();
  #rows: { isWide: boolean; rows: Row[] } | undefined;

  constructor(diff: FileDiff) {
    this.diff = diff;
    this.version = diff.version;
    this.isViewed = diff.viewed === true;
    this.isOpen = !diff.generated && !diff.viewed;
  }

  /** A new or deleted file has one side. */
  get hasTwoSides(): boolean {
    return this.diff.change === 'modified' || this.diff.change === 'renamed';
  }

  rows(isWide: boolean): Row[] {
    if (this.#rows?.isWide !== isWide) this.#rows = { isWide, rows: this.#makeRows(isWide) };
    return this.#rows.rows;
  }

  /** After any change to its fields. */
  changed(): void {
    this.#rows = undefined;
  }

  /** The hidden old lines before a hunk. After the last one, their end is not known. */
  gapBefore(number: number): { start: number; end: number } {
    const { hunks } = this.diff;
    const { upper = [], lower = [] } = this.context.get(number) ?? {};
    const start = endsOf(hunks[number - 1]).oldStart + upper.length;
    return { start, end: (hunks[number]?.oldStart ?? Number.POSITIVE_INFINITY) - lower.length };
  }

  #makeRows(isWide: boolean): Row[] {
    const { diff } = this;
    // Lines that were only added, or only deleted, would leave half of the screen empty.
    const isSplit = isWide && diff.added > 0 && diff.deleted > 0;
    const rows: Row[] = [{ file: this, kind: 'header' }];
    if (!this.isOpen && this.isViewed) return rows;
    for (const text of factsOf(diff)) rows.push({ file: this, kind: 'fact', text });
    const body = this.isOpen ? this.#body(isSplit) : [];
    const isFolded = diff.withheld === 'unloaded' || (!this.isOpen && diff.hunks.length > 0);
    return rows.concat(placeComments(this, body), isFolded ? [{ file: this, kind: 'fold' }] : []);
  }

  #body(isSplit: boolean): Row[] {
    const { hunks } = this.diff;
    const rows: Row[] = [];
    let passage: CodeLine[] = [];
    const endPassage = () => {
      if (!isSplit) for (const line of passage) rows.push({ file: this, kind: 'code', line });
      for (const sides of isSplit ? sideBySide(passage) : []) {
        const line = sides[1] ?? sides[0];
        if (line) rows.push({ file: this, kind: 'code', line, sides });
      }
      const last = passage.at(-1);
      this.digits = Math.max(this.digits, String(Math.max(last?.old ?? 0, last?.new ?? 0)).length);
      passage = [];
    };
    const addContext = (texts: string[], oldStart: number, newStart: number) =>
      addLines(passage, { oldStart, newStart, lines: texts.map((text) => ({ kind: 'context', text })) });
    hunks.forEach((hunk, number) => {
      const { start, end } = this.gapBefore(number);
      if (end > start) {
        endPassage();
        rows.push({ file: this, kind: 'gap', hunk: number, length: end - start });
      }
      const lower = this.context.get(number)?.lower ?? [];
      addContext(lower, hunk.oldStart - lower.length, hunk.newStart - lower.length);
      addLines(passage, hunk, number);
      const { oldStart, newStart } = endsOf(hunk);
      addContext(this.context.get(number + 1)?.upper ?? [], oldStart, newStart);
    });
    endPassage();
    return rows;
  }
}

/** The first lines after a hunk. */
function endsOf(hunk: Hunk | undefined) {
  let [oldStart, newStart] = [hunk?.oldStart ?? 1, hunk?.newStart ?? 1];
  for (const { kind } of hunk?.lines ?? []) {
    if (kind !== 'added') oldStart++;
    if (kind !== 'deleted') newStart++;
  }
  return { oldStart, newStart };
}

/** The lines that a row shows. */
export const linesIn = (row: Row | undefined): CodeLine[] =>
  row?.kind === 'code' ? [...new Set(row.sides ?? [row.line])].flatMap((line) => line ?? []) : [];
