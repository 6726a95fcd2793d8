import type { Entry } from '../../../model/entry.ts';
import { CoppiceError, messageOf } from '../../../model/errors.ts';
import type { Removal } from '../../../model/worktree.ts';
import { exists } from '../../../system/files.ts';
import { expectNoneManagedInside } from '../../checkout/nested.ts';
import type { Context } from '../../core/context.ts';
import { expectUnlocked } from '../../core/leases.ts';
import { currentEntry } from '../../core/lookup.ts';
import { withPathsLocked } from '../../core/operation.ts';
import { expectTrustedScripts, unattendedIn } from '../../setup/gate.ts';
import { findScript, runScriptOrWarn } from '../../setup/scripts.ts';
import { whatIsAtStake } from '../../status/lossless.ts';
import { type RemovalCause, removeLocked } from './steps.ts';

export type RemoveRequest = RemovalCause & {
  ifLossless?: boolean;
  /** A last look under the lock; it throws to call the removal off. */
  confirm?: (entry: Entry) => Promise<void>;
};

/** The one way in which a worktree goes. If the snapshot fails, it stays, and the result says why. */
export function removeWorktree(caller: Context, seen: Entry, request: RemoveRequest): Promise<Removal> {
  const context = request.byPerson ? caller : unattendedIn(caller, seen);
  return withPathsLocked(context, [seen.path], async () => {
    const entry = currentEntry(context.registry, seen, 'live');
    expectUnlocked(context.layout, entry);
    expectNoneManagedInside(context, entry);
    if (!request.force && exists(entry.path)) await expectTrustedScripts(context, entry, ['teardown']);
    await request.confirm?.(entry);
    const atStake = request.ifLossless ? await whatIsAtStake(context, entry) : [];
    if (atStake.length > 0) {
      throw new CoppiceError('not-lossless', `"${entry.name}" was kept: it has ${atStake.join('; ')}.`);
    }
    await context.closeTerminals(context, entry);
    if (exists(entry.path)) await tearDown(context, entry, request);
    context.signal?.throwIfAborted();
    return removeLocked(context, entry, request);
  });
}

/** What was decided before the script does not cover work that is done while it runs. */
async function tearDown(context: Context, entry: Entry, { byPerson, ifLossless }: RemoveRequest) {
  const script = findScript(context, entry, 'teardown');
  if (!script || script.obstacle || (byPerson && !ifLossless))
    return runScriptOrWarn(context, 'teardown', entry);
  const before = await whatIsAtStake(context, entry);
  await runScriptOrWarn(context, 'teardown', entry);
  const gained = (await whatIsAtStake(context, entry)).filter((stake) => !before.includes(stake));
  if (gained.length === 0) return;
  throw new CoppiceError(
    'not-lossless',
    `"${entry.name}" was kept: it changed while its teardown script ran, and now has ${gained.join('; ')}.`,
    `"coppice remove ${entry.id.slice(0, 8)}" removes it all the same, with a snapshot.`,
  );
}

/** For a removal that only tidies up after other work. Returns why it did not happen. */
export function tryToRemove(
  context: Context,
  entry: Entry,
  request: RemoveRequest,
): Promise<string | undefined> {
  return removeWorktree(context, entry, request).then(({ snapshotError }) => snapshotError, messageOf);
}
