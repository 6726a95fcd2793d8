import { paint } from '../../diff/paint.ts';
import type { Look } from '../../diff/paint-code.ts';
import type { Line } from '../../text/line.ts';
import type { Review } from './review.ts';

/** Rows kept in view beyond the cursor. */
const MARGIN = 2;

/** Scrolls so that the cursor is in view, and paints only the rows that are. The file's header stays at the top. */
export function linesInView(review: Review, look: Look, height: number) {
  const { rows, cursor, anchor = cursor } = review;
  const painted = new Map<number, Line[]>();
  const linesOf = (index: number) => {
    const row = rows[index];
    const isInRange = index >= Math.min(anchor, cursor) && index <= Math.max(anchor, cursor);
    const mark = index === cursor ? '❯' : isInRange ? '┃' : undefined;
    if (row && !painted.has(index)) painted.set(index, paint(row, { ...look, mark }));
    return painted.get(index) ?? [];
  };
  const firstThatFitsWith = (last: number) => {
    let first = last;
    for (let used = linesOf(last).length; first > 0; first--) {
      used += linesOf(first - 1).length;
      if (used > height - (rows[first - 1]?.kind === 'header' ? 0 : 1)) break;
    }
    return first;
  };
  const linesFrom = (top: number) => {
    const row = rows[top];
    const lines = row && row.kind !== 'header' ? paint({ file: row.file, kind: 'header' }, look) : [];
    const rowAt: (number | undefined)[] = lines.map(() => undefined);
    let end = top;
    for (; end < rows.length && lines.length < height; end++) {
      lines.push(...linesOf(end));
      rowAt.push(...linesOf(end).map(() => end));
    }
    return { lines, rowAt, end: lines.length > height ? end - 1 : end };
  };
  const lead = review.row?.kind === 'header' ? 0 : MARGIN;
  const last = Math.min(cursor + MARGIN, rows.length - 1);
  review.top = Math.max(0, Math.min(review.top, cursor - lead));
  if (last - review.top > height || linesFrom(review.top).end <= last)
    review.top = Math.min(cursor, firstThatFitsWith(last));
  const { lines, rowAt, end } = linesFrom(review.top);
  const { top } = review;
  review.page = {
    down: Math.max(1, end - top - 1),
    get up() {
      return Math.max(1, top > height ? top - firstThatFitsWith(top) : end - top - 1);
    },
  };
  return { lines, rowAt };
}
