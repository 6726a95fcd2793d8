import { CoppiceError } from '../../model/errors.ts';
import { didYouMean } from '../../model/nearest.ts';
import type { Session, SessionRow } from '../../model/session.ts';
import type { Layout } from '../../store/layout.ts';
import type { Registry } from '../../store/registry.ts';
import { isLocked } from '../../system/locks.ts';
import type { Context } from '../context.ts';
import { lockFile } from '../exclusive.ts';

/** Held for the whole of a turn. A session that says "running" without it has lost its process. */
export const turnLock = (layout: Layout, { id }: Session) => lockFile(layout, 'session', id);

/** Newest first. */
export async function listSessions(context: Context): Promise<SessionRow[]> {
  const { registry, layout, live } = context;
  const wasInterrupted = (session: Session) =>
    session.state === 'running' && !isLocked(turnLock(layout, session));
  if (registry.read().sessions.some(wasInterrupted)) {
    await registry.update((change) => {
      for (const session of change.data.sessions.filter(wasInterrupted)) {
        change.put('sessions', {
          ...session,
          state: 'interrupted',
          unseen: true,
          reason: 'Its process ended during the turn; its work is kept.',
        });
      }
    });
  }
  return registry
    .read()
    .sessions.toReversed()
    .map((session) => {
      const {
        id: key,
        sessionId,
        agentId,
        label,
        state,
        reason,
        unseen,
        cardId,
        worktree,
        createdAt,
        updatedAt,
      } = session;
      const permission = live.questionOf(key);
      const place = worktree && {
        id: worktree.id,
        branch: worktree.branch,
        repoRoot: worktree.repoRoot,
        path: worktree.path,
      };
      return {
        key,
        sessionId,
        agentId,
        label,
        state: permission ? 'waiting' : state,
        reason,
        unseen,
        permission,
        cardId,
        worktree: place,
        createdAt,
        updatedAt,
      };
    });
}

/** Finds a session by its key, its worktree's name, its label, or the start of its key or id. */
export function findSession(registry: Registry, reference: string): Session {
  const { sessions } = registry.read();
  const matchers: ((session: Session) => boolean)[] = [
    ({ id }) => id === reference,
    ({ worktree, label }) => worktree?.name === reference || label === reference,
    ({ id, sessionId }) =>
      (reference.length >= 4 && sessionId.startsWith(reference)) ||
      (reference.split(':').length === 3 && id.startsWith(reference)),
  ];
  const [session, ...others] =
    matchers.map((matcher) => sessions.filter(matcher)).find((found) => found.length > 0) ?? [];
  if (!session) {
    const hint = didYouMean(
      reference,
      sessions.flatMap(({ worktree }) => worktree?.name ?? []),
    );
    throw new CoppiceError(
      'not-found',
      `No session matches "${reference}".`,
      hint ?? '"coppice session list" shows them all.',
    );
  }
  if (others.length === 0) return session;
  const keys = [session, ...others]
    .slice(0, 20)
    .map(({ id }) => `  ${id}`)
    .join('\n');
  throw new CoppiceError('ambiguous', `"${reference}" matches several sessions:\n${keys}`, 'Use a key.');
}
