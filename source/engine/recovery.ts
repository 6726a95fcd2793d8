import { CoppiceError, messageOf } from '../model/errors.ts';
import type { Intent } from '../store/journal.ts';
import { afterOrphans, type Release, tryLock, withLock } from '../system/locks.ts';
import { type Context, uninterruptible } from './context.ts';
import { lockFile } from './exclusive.ts';
import { dropScratchCheckout } from './merge/check-recovery.ts';
import { settleMove } from './merge/move-target.ts';
import { stage } from './stage.ts';
import { settleCreate } from './worktrees/create-recovery.ts';
import { finishPurge } from './worktrees/purge-steps.ts';
import { settleRemoval } from './worktrees/remove-steps.ts';
import { settleRestore } from './worktrees/restore-steps.ts';

/**
 * Runs `work` with `places` to itself, after settling any operation that died there. A place is a
 * worktree's path, or a repository's common folder, which stands for its merge queue.
 * An operation holds these locks for as long as its intent is in the journal.
 */
export async function withPlaces<Result>(
  context: Context,
  places: readonly string[],
  work: () => Promise<Result>,
): Promise<Result> {
  for (;;) {
    const outcome = await lockAll(context, places, async () => {
      const left = context.journal
        .pending()
        .find((intent) => intent.places.some((place) => places.includes(place)));
      return left ? { left } : { result: await work() };
    });
    if (!outcome.left) return outcome.result;
    const { left } = outcome;
    await lockAll(context, left.places, () => settle(context, left));
  }
}

/** Finishes or undoes every operation whose process has died. */
export async function recoverInterrupted(context: Context): Promise<void> {
  for (const intent of context.journal.pending()) {
    const releases: (Release | undefined)[] = [];
    try {
      for (const place of intent.places) releases.push(tryLock(lockFile(context.layout, 'place', place)));
      if (releases.every(Boolean)) await alone(context, intent.places, () => settle(context, intent))();
    } catch (error) {
      context.notify('warning', messageOf(error));
    } finally {
      for (const release of releases) release?.();
    }
  }
}

function lockAll<Result>(context: Context, places: readonly string[], work: () => Promise<Result>) {
  const onWait = () => context.notify('progress', 'Waiting for another operation on this worktree');
  const innermostFirst = [...new Set(places)].sort().reverse();
  return innermostFirst.reduce(
    (inner, place) => () =>
      withLock(lockFile(context.layout, 'place', place), inner, { signal: context.signal, onWait }),
    alone(context, innermostFirst, work),
  )();
}

function alone<Result>({ layout }: Context, places: readonly string[], work: () => Promise<Result>) {
  return places.reduce(
    (inner, place) => () => afterOrphans(lockFile(layout, 'programs', place), inner),
    work,
  );
}

async function settle(caller: Context, seen: Intent): Promise<void> {
  // It may have ended, or moved on, while we were taking the locks.
  const intent = caller.journal.read(seen.entry.id);
  if (!intent || String(intent.places) !== String(seen.places)) return;
  const context = uninterruptible(caller);
  const what = `${intent.operation} of "${intent.entry.name}"`;
  try {
    await stage(
      context,
      'recover',
      intent.entry,
      () => resume(context, intent).then(() => context.registry.refreshCopy('worktrees', intent.entry.id)),
      () => ({ detail: intent.operation }),
    );
  } catch (error) {
    const message = `An interrupted ${what} cannot be settled yet, and its files are kept: ${messageOf(error)}`;
    throw new CoppiceError('refused', message, 'Mend the cause; the next command tries again.');
  }
  context.notify('info', `Settled an interrupted ${what}.`);
}

function resume(context: Context, intent: Intent): Promise<void> {
  switch (intent.operation) {
    case 'create':
      return settleCreate(context, intent);
    case 'remove':
      return settleRemoval(context, intent);
    case 'restore':
      return settleRestore(context, intent);
    case 'purge':
      return finishPurge(context, intent.entry);
    case 'check':
      return dropScratchCheckout(context, intent.entry);
    case 'merge':
    case 'undo':
      return settleMove(context, intent);
  }
}
