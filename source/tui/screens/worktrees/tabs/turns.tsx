import { useEffect, useState } from 'react';
import { describeLeftOut, describeWork, type TurnRow, titleOf } from '../../../../model/checkpoint.ts';
import { ago } from '../../../../model/status-text.ts';
import { someOf } from '../../../../model/text.ts';
import { awaited, Pane } from '../../../components/pane.tsx';
import { useAnswer } from '../../../hooks/use-answer.ts';
import { useHost, useKeyOf, useStatuses } from '../../../hooks/use-store.ts';
import { faint, type Line, strong, toned } from '../../../text/line.ts';
import { usageText } from '../../../text/session.ts';
import { paragraph } from '../../../text/wrap.ts';
import type { TabProps } from './index.ts';

/** Nothing announces a checkpoint, and the list costs one small file to read. */
const LOOK_EVERY_MS = 2000;

export function TurnsTab({ worktree: { id }, ...frame }: TabProps) {
  const now = useHost().now();
  const [looks, setLooks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setLooks((last) => last + 1), LOOK_EVERY_MS);
    return () => clearInterval(timer);
  }, []);
  const answer = useAnswer('worktrees.turns', { id }, looks + useStatuses().revision(id));
  const [rewind, checkpoint, review] = [useKeyOf('rewind'), useKeyOf('checkpoint'), useKeyOf('review')];
  const describe = (turns: TurnRow[]): Line[] => {
    if (turns.length === 0) return [faint(`No turns yet. ${checkpoint} takes a checkpoint by hand.`)];
    const leftOut = turns.findLast(({ endedAt }) => endedAt)?.leftOut;
    const indent = String(turns.length).length;
    return [
      faint(`${rewind} rewinds · ${review} reviews · ${checkpoint} takes a checkpoint`),
      ...(leftOut
        ? paragraph(`Not in the last checkpoint: ${describeLeftOut(leftOut)}`, frame.width, 'faint')
        : []),
      ...turns.toReversed().flatMap((turn) => linesOf(turn, indent, now)),
    ];
  };
  const lines = answer.value ? describe(answer.value.turns) : awaited(answer, frame.width);
  return <Pane {...frame} subject={`turns ${id}`} lines={lines} />;
}

function linesOf(turn: TurnRow, indent: number, now: number): Line[] {
  const { n, kind, files, error, startedAt } = turn;
  const margin = ' '.repeat(indent + 1);
  const title = kind === 'turn' ? titleOf(turn) : `[${titleOf(turn)}]`;
  const work = error ? toned('warning', `${describeWork(turn)}: ${error}`) : describeWork(turn);
  const names = files.length > 0 ? ` · ${someOf(files)}` : '';
  return [
    [strong(String(n).padStart(indent)), ` ${title}`],
    [margin, work, faint(` · ${ago(startedAt, now)}${usageText(turn)}${names}`)],
  ];
}
