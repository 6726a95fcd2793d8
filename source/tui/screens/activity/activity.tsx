import { Box } from 'ink';
import type { LifecycleEvent } from '../../../model/events.ts';
import { Empty } from '../../components/empty.tsx';
import { Pane } from '../../components/pane.tsx';
import { useLists, useView } from '../../hooks/use-store.ts';
import type { Size } from '../../terminal/terminal.ts';
import { accent, faint, type Line, pad, toned } from '../../text/line.ts';

const advice = () => [
  'Nothing has happened yet.',
  'Each stage of work on a worktree, from any process, is logged here with the time it took.',
];

export function Activity({ width, height }: Size) {
  const events = useView().matching(useLists().events, ({ type, name, detail, ok }) => [
    type,
    name,
    detail,
    ok ? '' : 'failed',
  ]);
  if (events.length === 0) return <Empty list="events" advice={advice} width={width} height={height} />;
  const nameWidth = Math.min(28, Math.max(8, ...events.map(({ name }) => name.length))) + 1;
  const head = [faint(`${pad('WHEN', 17)}${pad('STAGE', 14)}${pad('WORKTREE', nameWidth)}   TOOK`)];
  const lines = events.map((event) => toLine(event, nameWidth));
  return (
    <Box paddingX={1}>
      <Pane subject="activity" head={head} lines={lines} width={width - 2} height={height} follows />
    </Box>
  );
}

function toLine({ at, ok, type, name, durationMs, detail = '' }: LifecycleEvent, nameWidth: number): Line {
  const local = new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString();
  const took = durationMs < 1000 ? `${Math.round(durationMs)} ms` : `${(durationMs / 1000).toFixed(1)} s`;
  return [
    faint(`${local.slice(5, 10)} ${local.slice(11, 19)} `),
    ok ? toned('good', '✓ ') : toned('bad', '✗ '),
    accent(type.padEnd(14)),
    pad(name, nameWidth),
    faint(took.padStart(7)),
    ` ${detail.replaceAll('\n', ' ')}`,
  ];
}
