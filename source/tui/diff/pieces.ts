import type { Span } from '../text/line.ts';

export type Piece = Exclude<Span, string>;
export type Range = [start: number, end: number];

/** The characters from `start` to `end`, in their colours. */
export function slicePieces(pieces: readonly Piece[], start: number, end: number): Piece[] {
  const slices: Piece[] = [];
  let at = 0;
  for (const piece of pieces) {
    if (at >= end) break;
    const text = piece.text.slice(Math.max(0, start - at), end - at);
    if (text) slices.push({ ...piece, text });
    at += piece.text.length;
  }
  return slices;
}

/** Restyles some ranges, which are in order. */
export function overlay(pieces: Piece[], ranges: readonly Range[], style: Omit<Piece, 'text'>): Piece[] {
  if (ranges.length === 0) return pieces;
  const parts = ranges.flatMap(([start, end], index) => [
    ...slicePieces(pieces, ranges[index - 1]?.[1] ?? 0, start),
    ...slicePieces(pieces, start, end).map((piece) => ({ ...piece, ...style })),
  ]);
  return [...parts, ...slicePieces(pieces, ranges.at(-1)?.[1] ?? 0, Number.POSITIVE_INFINITY)];
}

/** Ink's time for a frame grows with the number of pieces, so those that would look the same become one. */
export function joinAlike(pieces: readonly Piece[]): Piece[] {
  const joined: Piece[] = [];
  for (const piece of pieces) {
    const last = joined.at(-1);
    if (last && looksAlike(last, piece)) last.text += piece.text;
    else if (piece.text) joined.push({ ...piece });
  }
  return joined;
}

/** Blanks show their tone only when it is that of the cursor or a match. */
function looksAlike(last: Piece, next: Piece): boolean {
  if (last.fill !== next.fill) return false;
  return last.tone === next.tone || (last.tone !== 'chosen' && next.tone !== 'chosen' && !next.text.trim());
}
