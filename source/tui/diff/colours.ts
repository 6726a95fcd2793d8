import { changedWords } from './changed-words.ts';
import type { CodeLine } from './code-lines.ts';
import { overlay, type Piece } from './pieces.ts';
import { highlight } from './syntax.ts';

/** Lines are coloured this many at a time, as they come into view. */
const BATCH = 100;

/** A carriage return at its end is shown only where it is what changed. */
export function shownText({ source: { text }, twin }: CodeLine): string {
  return text.endsWith('\r') && (twin?.source.text.endsWith('\r') ?? true) ? text.slice(0, -1) : text;
}

/** A line in its syntax colours, on the background of its kind, with its changed words marked. */
export function piecesOf(path: string, line: CodeLine): Piece[] {
  if (!line.pieces) colourAround(path, line);
  line.marked ??= marked(line);
  return line.marked;
}

function marked(line: CodeLine): Piece[] {
  const { kind } = line.source;
  const pieces = line.pieces ?? [];
  if (kind === 'context') return pieces;
  const filled = pieces.map((piece) => ({ ...piece, fill: kind }));
  if (!line.twin) return filled;
  const [before, after] = kind === 'added' ? [line.twin, line] : [line, line.twin];
  const words = changedWords(shownText(before), shownText(after), kind);
  return overlay(filled, words, { tone: undefined, fill: `${kind}Word` });
}

/** Each side is read as the text that it is, so that a string or comment of several lines keeps its colour. */
function colourAround(path: string, { passage, index, source }: CodeLine): void {
  const otherSide = source.kind === 'deleted' ? 'added' : 'deleted';
  const batch = Math.floor(index / BATCH);
  const start = startOf(passage, batch) <= index ? batch : batch - 1;
  const lines = passage
    .slice(startOf(passage, start), startOf(passage, start + 1))
    .filter((line) => line.source.kind !== otherSide);
  const coloured = highlight(path, lines.map(shownText));
  lines.forEach((line, at) => {
    line.pieces ??= coloured[at];
  });
}

/** A batch begins after a blank line if one is near, which is seldom inside a string or comment. */
function startOf(passage: readonly CodeLine[], batch: number): number {
  const start = batch * BATCH;
  const blank = passage.slice(start, start + BATCH / 2).findIndex((line) => !line.source.text.trim());
  return batch === 0 ? 0 : start + blank + 1;
}
