import { type Comment, quotedLine } from '../../model/review.ts';
import type { FileView, Row } from './file-view.ts';

/** Puts each comment under its last line. Those whose lines are not on show come first. */
export function placeComments(file: FileView, body: Row[]): Row[] {
  if (file.comments.length === 0) return body;
  const under = new Map<Row | undefined, Row[]>();
  for (const comment of file.comments) {
    const row = comment.outdated ? undefined : rowOf(comment, body, file.isBehind);
    under.set(row, [...(under.get(row) ?? []), { file, kind: 'comment', comment, isInPlace: Boolean(row) }]);
  }
  return [...(under.get(undefined) ?? []), ...body.flatMap((row) => [row, ...(under.get(row) ?? [])])];
}

function rowOf({ line, endLine = line, code, onDeleted }: Comment, body: Row[], isBehind: boolean) {
  let nearest: { row: Row; distance: number } | undefined;
  for (const row of body) {
    if (row.kind !== 'code') continue;
    const shown = onDeleted ? (row.sides?.[0] ?? row.line) : row.line;
    const number = onDeleted ? shown.source.kind === 'deleted' && shown.old : shown.new;
    if (!number) continue;
    const distance = Math.abs(number - endLine);
    const fits = isBehind || onDeleted ? quotedLine(shown.source.text) === code.at(-1) : distance === 0;
    if (fits && distance < (nearest?.distance ?? Number.POSITIVE_INFINITY)) nearest = { row, distance };
  }
  return nearest?.row;
}
