import { dirname } from 'node:path';
import { listRefs } from '../../git/refs.ts';
import { type Entry, isLive } from '../../model/entry.ts';
import { pinRefsFor, snapshotRefFor } from '../../model/names.ts';
import { afterStateMove } from '../checkout/moved.ts';
import { faultOf, gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { checkLive } from './live-worktree.ts';
import { isCurrent } from './mendable.ts';
import type { Problem } from './problem.ts';
import { checkSnapshot } from './snapshot.ts';

/** Compares each record with the disk and with git. The repositories of `displaced` have been reported as moved. */
export async function checkWorktrees(
  context: Context,
  folder: string | undefined,
  displaced: readonly Entry[],
): Promise<Problem[]> {
  const { registry, journal, layout } = context;
  // What has moved with its repository or the state folder has been reported with that.
  const entries = registry
    .read()
    .worktrees.filter(
      (entry) => faultOf(entry)?.kind !== 'repository' && afterStateMove(layout, entry) === entry.path,
    )
    .filter(
      (entry) => !displaced.some(({ id, commonDir }) => id === entry.id && commonDir === entry.commonDir),
    );
  const problems: Problem[] = [];
  for (const commonDir of new Set(entries.map((entry) => entry.commonDir))) {
    const listed = await listRefs(
      gitOf(context, { commonDir }),
      snapshotRefFor(''),
      dirname(pinRefsFor('id')),
    );
    const refs = new Map(listed.map(({ name, id }) => [name, id]));
    for (const entry of entries.filter((other) => other.commonDir === commonDir)) {
      const found = await (isLive(entry)
        ? checkLive(context, entry, folder)
        : checkSnapshot(context, entry, refs));
      // Another process may be at work on it, or have been since the records were read.
      if (found && !journal.ids().includes(entry.id) && isCurrent(context, entry))
        problems.push({ subject: entry.name, ...found });
    }
  }
  return problems;
}
