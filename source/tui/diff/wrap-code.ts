import { head, widthOf } from '../text/width.ts';
import { type Piece, slicePieces } from './pieces.ts';

/** `left` cells are scrolled off, and `cut` characters never came. */
type Frame = Pick<Piece, 'fill'> & { width: number; maxHeight: number; left?: number; cut: number };

/** Rows of exactly `width`. The later ones hang under the line's indent, so that the code keeps its shape. */
export function wrapCode(pieces: Piece[], { width, maxHeight, left = 0, cut, fill }: Frame): Piece[][] {
  const text = pieces.map((piece) => piece.text).join('');
  const hanging = Math.min(Math.max(0, text.search(/\S/)) + 2, Math.floor(width / 3));
  const rows: Piece[][] = [];
  let start = head(text, left).length;
  do {
    const indent = rows.length > 0 ? hanging : 0;
    const room = width - indent;
    const isLast = rows.length + 1 >= maxHeight;
    let end = start + (isLast ? head(text.slice(start), room).length : breakIn(text.slice(start), room));
    let more = '';
    if (end < text.length ? isLast : cut > 0) {
      const tail = (from: number) =>
        maxHeight > 1 ? `… ${text.length - from + cut} more characters`.slice(0, room) : '…';
      end = start + head(text.slice(start, end), room - tail(start).length).length;
      more = tail(end);
    }
    rows.push([
      { text: ' '.repeat(indent), fill },
      ...slicePieces(pieces, start, end),
      { text: more, tone: 'faint', fill },
      { text: ' '.repeat(Math.max(0, room - widthOf(text.slice(start, end)) - more.length)), fill },
    ]);
    start = more ? text.length : end;
  } while (start < text.length);
  return rows;
}

/** After a space, if one is near the edge. */
function breakIn(text: string, width: number): number {
  const fitting = head(text, width).length || 1;
  if (fitting >= text.length) return text.length;
  const space = text.lastIndexOf(' ', fitting - 1);
  return space > fitting * 0.4 ? space + 1 : fitting;
}
