import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { isLocked } from '../../system/locks.ts';
import type { Context } from '../core/context.ts';
import { lockFile } from '../core/locks.ts';

/** An agent at work would write on top of whatever is put under it. */
export function expectNoTurn({ registry, layout }: Context, entry: Entry): void {
  const busy = registry
    .read()
    .sessions.find(
      ({ id, worktree, state }) =>
        worktree?.id === entry.id &&
        (state === 'running' || state === 'waiting') &&
        isLocked(lockFile(layout, 'session', id)),
    );
  if (!busy) return;
  throw new CoppiceError(
    'locked',
    `An agent is in the middle of a turn in "${entry.name}".`,
    `Wait for the turn to end, or stop it: coppice session stop ${busy.id}`,
  );
}
