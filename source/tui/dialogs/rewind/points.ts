import type { RewindResult, TurnRow } from '../../../model/checkpoint.ts';

export type Point = Pick<RewindResult, 'turn' | 'edge'> & { row: TurnRow };

/**
 * The places to go back to, newest first, and the one offered: the start of the turn `about`, by default the last.
 * The start of any other turn is much the same as the end of the one before, so only the first has a row.
 */
export function pointsOf(turns: readonly TurnRow[], about?: number): { points: Point[]; offered: number } {
  const chosen = turns.find(({ n }) => n === about) ?? turns.findLast(({ kind }) => kind !== 'rewind');
  const takesBack = chosen?.kind === 'turn' || about !== undefined;
  const points = turns.toReversed().flatMap((row): Point[] => {
    const hasStart = row.n === 1 || (row === chosen && takesBack);
    return (hasStart ? (['end', 'start'] as const) : (['end'] as const)).map((edge) => ({
      turn: row.n,
      edge,
      row,
    }));
  });
  const offered = points.findIndex(({ row, edge }) => row === chosen && (edge === 'start') === takesBack);
  return { points, offered: Math.max(0, offered) };
}

export const paramsOf = ({ turn, edge }: Point) => (edge === 'start' ? { before: turn } : { to: turn });
