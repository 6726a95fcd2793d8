import { isLive } from '../../model/entry.ts';
import type { Context } from '../core/context.ts';
import { listSessions } from './list.ts';

/** How many tasks are at work, wait for a person, and have news that nobody has looked at. */
export async function countSessions(context: Context) {
  const rows = await listSessions(context);
  const inState = (wanted: string) => rows.filter(({ state }) => state === wanted).length;
  // A worktree that was merged or removed needs nobody.
  const live = new Set(
    context.registry
      .read()
      .worktrees.filter(isLive)
      .map(({ id }) => id),
  );
  const unseen = rows.filter(({ unseen, worktree }) => unseen && (!worktree || live.has(worktree.id))).length;
  return { running: inState('running'), waiting: inState('waiting'), unseen };
}
