import { useMemo } from 'react';
import type { FileDiff } from '../../model/review.ts';
import { inReadingOrder, totalsOf } from '../diff/describe.ts';
import { FileView } from '../diff/file-view.ts';
import { paint } from '../diff/paint.ts';
import { useAnswer } from '../hooks/use-answer.ts';
import { useStatuses, useView } from '../hooks/use-store.ts';
import { faint, type Line } from '../text/line.ts';
import { awaited, type Frame, Pane } from './pane.tsx';

type Props = Frame & { id: string; preface?: Line[]; hint?: string };

/** A worktree's or a snapshot's changes since its base. Only the rows in view are coloured. */
export function DiffPane({ id, preface = [], hint = '', ...frame }: Props) {
  const answer = useAnswer('review.diff', { id, preview: true }, useStatuses().revision(id));
  const { left } = useView().detail;
  const files = answer.value?.files;
  const { rows, starts, totals } = useMemo(() => layOut(files ?? []), [files]);
  const summary = files?.length ? [...totals, faint(hint)] : faint('No changes since its base.');
  const top = [...preface, ...(files ? [summary] : awaited(answer, frame.width))];
  const look = { width: frame.width + left, maxHeight: 1 };
  const slice = (start: number, end: number) => [
    ...top.slice(start, end),
    ...rows
      .slice(Math.max(0, start - top.length), Math.max(0, end - top.length))
      .map((row) => paint(row, look)[0] ?? ''),
  ];
  const lines = { length: top.length + rows.length, slice };
  return (
    <Pane {...frame} subject={`diff ${id}`} lines={lines} stops={starts.map((row) => row + top.length)} />
  );
}

function layOut(files: readonly FileDiff[]) {
  const rows = inReadingOrder(files).flatMap((file) => new FileView({ ...file, viewed: false }).rows(false));
  const starts = rows.flatMap(({ kind }, index) => (kind === 'header' ? index : []));
  return { rows, starts, totals: totalsOf(files) };
}
