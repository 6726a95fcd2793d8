import { CoppiceError, messageOf } from '../../model/errors.ts';
import type { Intent } from '../../store/journal.ts';
import { afterOrphans, type Release, tryLock, withLock } from '../../system/locks.ts';
import { type Context, uninterruptible } from './context.ts';
import { lockFile } from './locks.ts';
import { stage } from './stage.ts';

/**
 * Runs `work` with `paths` to itself, after recovering any operation that died there. A path is a
 * worktree's, or a repository's common folder, which stands for its merge queue.
 * An operation holds these locks for as long as its intent is in the journal.
 */
export async function withPathsLocked<Result>(
  context: Context,
  paths: readonly string[],
  work: () => Promise<Result>,
): Promise<Result> {
  for (;;) {
    const outcome = await lockAll(context, paths, async () => {
      const left = context.journal
        .pending()
        .find((intent) => intent.places.some((path) => paths.includes(path)));
      return left ? { left } : { result: await work() };
    });
    if (!outcome.left) return outcome.result;
    const { left } = outcome;
    await lockAll(context, left.places, () => recover(context, left));
  }
}

/** Finishes or undoes every operation whose process has died. */
export async function recoverInterrupted(context: Context): Promise<void> {
  for (const intent of context.journal.pending()) {
    const releases: (Release | undefined)[] = [];
    try {
      for (const path of intent.places) releases.push(tryLock(lockFile(context.layout, 'place', path)));
      if (releases.every(Boolean)) await alone(context, intent.places, () => recover(context, intent))();
    } catch (error) {
      context.notify('warning', messageOf(error));
    } finally {
      for (const release of releases) release?.();
    }
  }
}

function lockAll<Result>(context: Context, paths: readonly string[], work: () => Promise<Result>) {
  const onWait = () => context.notify('progress', 'Waiting for another operation on this worktree');
  const innermostFirst = [...new Set(paths)].sort().reverse();
  return innermostFirst.reduce(
    (inner, path) => () =>
      withLock(lockFile(context.layout, 'place', path), inner, { signal: context.signal, onWait }),
    alone(context, innermostFirst, work),
  )();
}

function alone<Result>({ layout }: Context, paths: readonly string[], work: () => Promise<Result>) {
  return paths.reduce((inner, path) => () => afterOrphans(lockFile(layout, 'programs', path), inner), work);
}

async function recover(caller: Context, seen: Intent): Promise<void> {
  // It may have ended, or moved on, while we were taking the locks.
  const intent = caller.journal.read(seen.entry.id);
  if (!intent || String(intent.places) !== String(seen.places)) return;
  const context = uninterruptible(caller);
  const what = `${intent.operation === 'change' ? intent.act : intent.operation} of "${intent.entry.name}"`;
  try {
    await stage(
      context,
      'recover',
      intent.entry,
      () =>
        context
          .finishOrUndo(context, intent)
          .then(() => context.registry.refreshCopy('worktrees', intent.entry.id)),
      () => ({ detail: intent.operation }),
    );
  } catch (error) {
    const message = `An interrupted ${what} cannot be recovered yet, and its files are kept: ${messageOf(error)}`;
    throw new CoppiceError('refused', message, 'Mend the cause; the next command tries again.');
  }
  context.notify('info', `Recovered an interrupted ${what}.`);
}
