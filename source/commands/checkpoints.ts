import {
  describeLeftOut,
  describeMoment,
  describePoint,
  describeRewind,
  describeWork,
  titleOf,
} from '../model/checkpoint.ts';
import { CoppiceError } from '../model/errors.ts';
import { printable, printableLine } from '../model/text.ts';
import { worktreeReference } from './arguments.ts';
import { columns } from './columns.ts';
import type { Handler } from './command.ts';

const MAX_TITLE = 60;

export const turns: Handler = async ({ args, call }) => {
  const json = await call('worktrees.turns', { id: worktreeReference(args[0]) });
  const text = async () => {
    if (json.turns.length === 0) return 'No turns yet. "coppice checkpoint" adds one by hand.';
    const rows = json.turns.map((turn) => {
      const title = [...titleOf(turn)];
      const cut = title.length > MAX_TITLE ? `${title.slice(0, MAX_TITLE - 1).join('')}…` : title.join('');
      return [String(turn.n), describeWork(turn), turn.kind === 'turn' ? cut : `[${cut}]`];
    });
    const leftOut = json.turns.findLast(({ endedAt }) => endedAt)?.leftOut;
    const notes = [
      ...json.turns.flatMap(({ n, error }) => (error ? `Turn ${n} lacks a checkpoint: ${error}` : [])),
      ...(leftOut ? [`Not in the last checkpoint: ${describeLeftOut(leftOut)}`] : []),
    ];
    return [await columns(rows), ...notes.map(printableLine)].join('\n');
  };
  return { json, text };
};

export const checkpoint: Handler = async ({ args, flags, call }) => {
  const { id, name } = await call('worktrees.get', { id: worktreeReference(args[0]), live: true });
  const json = await call('worktrees.checkpoint', { id, label: flags.label });
  const lines = [
    `Checkpoint ${json.n} of ${name}: ${describeWork(json)}. To come back: coppice rewind ${name} --to ${json.n}`,
    ...(json.leftOut ? [`Not in it: ${describeLeftOut(json.leftOut)}`] : []),
  ];
  return { json, text: () => lines.map(printableLine).join('\n') };
};

export const rewind: Handler = async ({ args, flags, call }) => {
  if (flags.to !== undefined && !/^\d{1,9}$/.test(flags.to))
    throw new CoppiceError('usage', `--to takes the number of a turn, or 0, and not "${flags.to}".`);
  const to = flags.to === undefined ? undefined : Number(flags.to);
  const dryRun = flags['dry-run'];
  const json = await call('worktrees.rewind', { id: worktreeReference(args[0]), to, dryRun });
  const { name } = json.worktree;
  const point = describePoint(json);
  const done = dryRun
    ? `Would rewind ${name} to ${point}.`
    : `Rewound ${name} to ${point}. "coppice undo ${name}" takes it back.`;
  const headline = json.changed ? done : `Nothing to rewind: ${name} is as it was ${describeMoment(json)}.`;
  return { json, text: () => printable([headline, ...describeRewind(json).map(printableLine)].join('\n')) };
};
