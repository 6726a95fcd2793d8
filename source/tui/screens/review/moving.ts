import { linesIn, type Row } from '../../diff/file-view.ts';
import { clamp } from '../../store/cursor.ts';
import type { Store } from '../../store/store.ts';
import type { Distance } from '../screen.ts';
import type { Review } from './review.ts';

export function move(review: Review, distance: Distance): void {
  const by = distance(distance(1) > 0 ? review.page.down : review.page.up);
  if (review.isInFileList) stepFile(review, by);
  else if (Math.abs(by) > 1) scroll(review, by);
  else review.goTo(review.cursor + by);
}

/** The cursor keeps its place on the screen. */
export function scroll(review: Review, by: number): void {
  const { top, cursor, rows, page } = review;
  review.top = clamp(top + by, 0, Math.max(top, rows.length - page.down));
  review.goTo(cursor + by);
}

export function stepFile(review: Review, by: number): void {
  const { files, row } = review;
  if (!row) return;
  const toOwnHeader = by === -1 && row.kind !== 'header' && !review.isInFileList;
  review.goToFile(files[clamp(files.indexOf(row.file) + (toOwnHeader ? 0 : by), 0, files.length - 1)]);
}

/** To the first changed line of the next hunk, or to a file that shows none and has not been viewed. */
export function stepHunk({ messages }: Store, review: Review, by: 1 | -1): void {
  const { rows } = review;
  let index = review.cursor + by;
  while (rows[index] && !isStop(rows, index)) index += by;
  if (rows[index]) review.jumpTo(index);
  else messages.say(`There is no ${by > 0 ? 'later' : 'earlier'} hunk.`);
}

export const hunkOf = (row: Row | undefined) => (row?.kind === 'code' ? row.line.hunk : undefined);

export const isChange = (row: Row | undefined) =>
  linesIn(row).some(({ source }) => source.kind !== 'context');

function isStop(rows: readonly Row[], index: number): boolean {
  const row = rows[index];
  if (row?.kind === 'header')
    return !row.file.isViewed && (!row.file.isOpen || row.file.diff.hunks.length === 0);
  if (row?.kind !== 'code' || !isChange(row)) return false;
  for (let at = index - 1; rows[at]?.kind === 'comment' || hunkOf(rows[at]) === row.line.hunk; at--)
    if (isChange(rows[at])) return false;
  return true;
}
