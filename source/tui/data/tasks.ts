import { isLive } from '../../model/entry.ts';
import type { SessionRow } from '../../model/session.ts';
import type { WorktreeRecord } from '../../model/worktree.ts';
import type { Lists } from './lists.ts';
import { isBusy, needsYou, sessionName } from './sessions.ts';

/** A row of the main list: a live worktree, a session, or both. Its `id` is the worktree's, else the session's key. */
export type Task = { id: string; name: string; worktree?: WorktreeRecord; session?: SessionRow };

/**
 * A session whose worktree has become a snapshot is done with, and so is an earlier one in a live worktree. They
 * are listed only while they work or need the user, or if `isWanted`.
 */
export function tasksOf(lists: Lists, isWanted: (session: SessionRow) => boolean): Task[] {
  const checkedOut = lists.worktrees.filter(isLive).map((worktree) => ({
    id: worktree.id,
    name: worktree.name,
    worktree,
    session: lists.sessionIn(worktree.id),
  }));
  const listed = new Set(checkedOut.map(({ session }) => session));
  const known = new Set(lists.worktrees.map(({ id }) => id));
  const isCurrent = (session: SessionRow) =>
    !known.has(session.worktree?.id ?? '') || isBusy(session) || needsYou(session) || isWanted(session);
  const others = lists.sessions
    .filter((session) => !listed.has(session) && isCurrent(session))
    .map((session) => ({ id: session.key, name: sessionName(session), session }));
  return [...checkedOut, ...others];
}

/** The lower, the sooner it is listed. */
export function urgency({ session }: Task): number {
  if (!session) return 3;
  if (session.state === 'waiting') return 0;
  if (needsYou(session)) return 1;
  return isBusy(session) ? 2 : 3;
}

export const repositoryOf = ({ worktree, session }: Task) => (worktree ?? session?.worktree)?.repoRoot;
