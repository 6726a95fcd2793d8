import type { DiffLine, Hunk } from '../../model/review.ts';
import { pairUp } from './pair-up.ts';
import type { Piece } from './pieces.ts';

/** A line of a diff with its numbers. It has none on a side that lacks it. */
export type CodeLine = {
  source: DiffLine;
  old: number | undefined;
  new: number | undefined;
  /** Context that was asked for belongs to no hunk. */
  hunk: number | undefined;
  /** The unbroken run of lines that it is in, and where. */
  passage: CodeLine[];
  index: number;
  /** The line that it replaced, or that replaced it. */
  twin: CodeLine | undefined;
  /** Its colours, once it has been in view. */
  pieces: Piece[] | undefined;
  /** The same, with its background and changed words. */
  marked: Piece[] | undefined;
};

/** Numbers the lines of a hunk and adds them to `passage`. */
export function addLines(passage: CodeLine[], hunk: Omit<Hunk, 'heading'>, number?: number): void {
  let [old, now] = [hunk.oldStart, hunk.newStart];
  let deleted: CodeLine[] = [];
  let added: CodeLine[] = [];
  for (const source of hunk.lines) {
    const line: CodeLine = {
      source,
      old: source.kind === 'added' ? undefined : old++,
      new: source.kind === 'deleted' ? undefined : now++,
      hunk: number,
      passage,
      index: passage.length,
      twin: undefined,
      pieces: undefined,
      marked: undefined,
    };
    passage.push(line);
    // One change is some deleted lines, then some added ones.
    if (source.kind === 'context' || (source.kind === 'deleted' && added.length > 0)) {
      pairUp(deleted, added);
      [deleted, added] = [[], []];
    }
    if (source.kind !== 'context') (source.kind === 'added' ? added : deleted).push(line);
  }
  pairUp(deleted, added);
}

/** Left and right, for a wide screen. Twins share a row, and the lines between them fill rows from the top. */
export function sideBySide(passage: readonly CodeLine[]): [CodeLine | undefined, CodeLine | undefined][] {
  const rows: ReturnType<typeof sideBySide> = [];
  const kindAt = (index: number) => passage[index]?.source.kind;
  for (let left = 0; left < passage.length; ) {
    if (kindAt(left) === 'context') {
      rows.push([passage[left], passage[left++]]);
      continue;
    }
    let right = left;
    while (kindAt(right) === 'deleted') right++;
    const end = right;
    while (left < end || kindAt(right) === 'added') {
      const before = left < end ? passage[left] : undefined;
      const after = kindAt(right) === 'added' ? passage[right] : undefined;
      const waits = (line?: CodeLine, other?: CodeLine) => line?.twin && line.twin !== other;
      const row: (typeof rows)[number] = [
        waits(before, after) ? undefined : before,
        waits(after, before) ? undefined : after,
      ];
      rows.push(row);
      if (row[0]) left++;
      if (row[1]) right++;
    }
    left = right;
  }
  return rows;
}
