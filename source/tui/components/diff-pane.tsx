import { useMemo } from 'react';
import { useAnswer } from '../hooks/use-answer.ts';
import { useStatuses } from '../hooks/use-store.ts';
import { diffLines } from '../text/diff.ts';
import type { Line } from '../text/line.ts';
import { awaited, type Frame, Pane } from './pane.tsx';

const NO_PREFACE: Line[] = [];

/** A worktree's or a snapshot's changes since its base. */
export function DiffPane({ id, preface = NO_PREFACE, ...frame }: Frame & { id: string; preface?: Line[] }) {
  const answer = useAnswer('worktrees.diff', { id }, useStatuses().revision(id));
  const diff = useMemo(() => answer.value && diffLines(answer.value), [answer.value]);
  const body = diff?.lines ?? awaited(answer, frame.width);
  const lines = preface.length > 0 ? preface.concat(body) : body;
  const stops = diff?.stops.map((row) => row + preface.length);
  return <Pane {...frame} subject={`diff ${id}`} lines={lines} stops={stops} />;
}
