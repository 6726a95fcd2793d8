import type { Entry } from '../../model/entry.ts';
import type { Context } from '../core/context.ts';
import { withPathsLocked } from '../core/operation.ts';
import { type Problem, RUN_FIX } from './problem.ts';

export type Found = Omit<Problem, 'subject'> | undefined;

export function outOfDate(context: Context, entry: Entry, what: string, corrected: Entry): Found {
  const put = () => context.registry.update((change) => change.put('worktrees', corrected));
  return mendable(context, entry, `${what}, but its record does not say so.`, put, 'Corrected the record.');
}

export function mendable(
  context: Context,
  entry: Entry,
  problem: string,
  work: () => Promise<unknown>,
  done: string,
) {
  const mend = () =>
    withPathsLocked(context, [entry.path], async () => {
      if (!isCurrent(context, entry)) throw new Error('it has changed meanwhile.');
      await work();
      return done;
    });
  return { problem, remedy: RUN_FIX, mend };
}

export function isCurrent({ registry }: Context, entry: Entry): boolean {
  return JSON.stringify(registry.get('worktrees', entry.id)) === JSON.stringify(entry);
}
