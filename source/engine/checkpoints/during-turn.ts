import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { isLiveSession } from '../../model/session.ts';
import { readReport } from '../../store/agent-reports.ts';
import { exists } from '../../system/files.ts';
import { isLocked } from '../../system/locks.ts';
import type { Context } from '../core/context.ts';
import { busyAgent } from '../core/leases.ts';
import { lockFile } from '../core/locks.ts';

/** A sandboxed agent keeps its own HEAD and index for as long as it is open, and would bring them back. */
export function expectNoSandbox({ layout }: Context, { id, name }: Entry): void {
  if (!exists(layout.sandboxes(id)) || !readReport(layout, id).isOpen) return;
  throw new CoppiceError(
    'locked',
    `A sandboxed agent is open in "${name}", with a branch and an index of its own.`,
    `End it first: coppice session stop ${name}`,
  );
}

/** An agent at work would write on top of whatever is put under it. */
export function expectNoTurn({ registry, layout }: Context, entry: Entry): void {
  const busy = registry
    .read()
    .sessions.find(
      (session) =>
        session.worktree?.id === entry.id &&
        !isLiveSession(session) &&
        session.state === 'running' &&
        isLocked(lockFile(layout, 'session', session.id)),
    );
  if (!busy && !busyAgent(layout, entry)) return;
  throw new CoppiceError(
    'locked',
    `An agent is in the middle of a turn in "${entry.name}".`,
    `Wait for the turn to end, or stop it: coppice session stop ${busy?.id ?? entry.name}`,
  );
}
