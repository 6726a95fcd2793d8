import { randomUUID } from 'node:crypto';
import { dirname } from 'node:path';
import { registerWorktree } from '../../git/worktrees.ts';
import type { Entry } from '../../model/entry.ts';
import { makePrivateFolder } from '../../system/files.ts';
import { gitOf } from '../core/checkout.ts';
import { type Context, uninterruptible } from '../core/context.ts';
import { withRepository } from '../core/locks.ts';
import { withPathsLocked } from '../core/operation.ts';
import { reserve } from '../core/reserve.ts';
import { runScriptOrWarn } from '../setup/scripts.ts';
import { setUpScratch } from '../setup/set-up.ts';
import { dropScratchCheckout } from './check-recovery.ts';

/** A worktree at `commit` that lasts as long as `work`. If it is to be `ready` to run, it has files; else none. */
export function inScratchCheckout<Result>(
  context: Context,
  entry: Entry,
  { commit, ready }: { commit: string; ready: boolean },
  work: (scratch: Entry) => Promise<Result>,
): Promise<Result> {
  const id = randomUUID();
  const path = context.layout.scratch(`${process.pid}-${id}/check-${entry.name}`);
  return withPathsLocked(context, [path], async () => {
    const planned = { ...entry, id, path, name: `check-${entry.name}`, branch: 'HEAD', port: 0 };
    const reserved = (await reserve(context, { operation: 'check', entry: planned, places: [path] })).entry;
    try {
      if (ready) context.notify('progress', 'Checking out the merged result');
      makePrivateFolder(dirname(path));
      const adminDir = await withRepository(context, entry.commonDir, () =>
        registerWorktree(gitOf(context, entry), path, { commit }),
      );
      const scratch = { ...reserved, adminDir };
      if (!ready) return await work(scratch);
      await setUpScratch(withoutNews(context), scratch, entry);
      return await work(scratch).finally(() =>
        runScriptOrWarn(uninterruptible(context), 'teardown', scratch),
      );
    } finally {
      await dropScratchCheckout(context, reserved);
    }
  });
}

/** What was done to a checkout that nobody will see is only progress. Its warnings still count. */
const withoutNews = (context: Context): Context => ({
  ...context,
  notify: (kind, text) => context.notify(kind === 'info' ? 'progress' : kind, text),
});
