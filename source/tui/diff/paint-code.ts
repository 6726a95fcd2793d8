import { type Line, printable } from '../text/line.ts';
import type { CodeLine } from './code-lines.ts';
import { piecesOf, shownText } from './colours.ts';
import type { FileView, Row } from './file-view.ts';
import { joinAlike, overlay, type Piece, type Range } from './pieces.ts';
import { wrapCode } from './wrap-code.ts';

export type Look = {
  width: number;
  /** How many lines of the screen a line of code may take. */
  maxHeight: number;
  /** How many cells of code are scrolled off to the left. */
  left?: number;
  /** Of the cursor, or of a range. */
  mark?: string;
  /** A global pattern, whose matches stand out. */
  search?: RegExp;
  /** How to see what is folded. */
  unfoldHint?: string;
};

const SIGNS = { context: ' ', added: '+', deleted: '-' };
const SIGN_TONES = { context: 'faint', added: 'good', deleted: 'bad' } as const;

export function paintCode({ file, line, sides }: Extract<Row, { kind: 'code' }>, look: Look): Line[] {
  const room = look.width - 1;
  const half = Math.floor((room - 1) / 2);
  const columns = sides
    ? [
        column(file, sides[0], [sides[0]?.old], half, look),
        column(file, sides[1], [sides[1]?.new], room - half - 1, look),
      ]
    : [column(file, line, file.hasTwoSides ? [line.old, line.new] : [line.old ?? line.new], room, look)];
  const length = Math.max(...columns.map(({ rows }) => rows.length));
  return Array.from({ length }, (_, index) => {
    const mark: Piece = look.mark && index === 0 ? { text: look.mark, tone: 'accent' } : { text: ' ' };
    const cells = columns.map(({ rows, blank }) => rows[index] ?? [blank]);
    const pieces = cells.flatMap((cell, side) => [side === 0 ? mark : { text: ' ' }, ...cell]);
    // Padding with no background shows nothing, but Ink would spend time on each cell of it.
    return joinAlike(
      pieces.slice(0, pieces.findLastIndex(({ text, fill, tone }) => fill || tone || text.trim()) + 1),
    );
  });
}

/** One line of code behind its numbers, in rows of exactly `width`. `blank` is for any further rows beside it. */
function column(
  file: FileView,
  line: CodeLine | undefined,
  numbers: (number | undefined)[],
  width: number,
  look: Look,
) {
  const { kind = 'context', cut = 0, noNewline } = line?.source ?? {};
  const fill = kind === 'context' ? undefined : kind;
  const blank: Piece = { text: ' '.repeat(width), fill };
  if (!line) return { rows: [], blank };
  const gutter = `${numbers.map((number) => String(number ?? '').padStart(file.digits)).join(' ')} ${SIGNS[kind]}`;
  const matches = look.search ? [...shownText(line).matchAll(look.search)] : [];
  const found = matches.map(({ index, 0: text }): Range => [index, index + text.length]);
  const pieces = overlay(piecesOf(file.diff.path, line), found, { tone: 'chosen' }).map((piece) => ({
    ...piece,
    text: printable(piece.text),
  }));
  if (noNewline) pieces.push({ text: ' (no newline at the end)', tone: 'faint', fill });
  const tone = look.mark ? 'chosen' : SIGN_TONES[kind];
  const rows = wrapCode(pieces, { ...look, width: Math.max(4, width - gutter.length), cut, fill }).map(
    (row, index): Piece[] => [{ text: index === 0 ? gutter : ' '.repeat(gutter.length), tone, fill }, ...row],
  );
  return { rows, blank };
}
