import { isLive } from '../../model/entry.ts';
import { CoppiceError, hasCode } from '../../model/errors.ts';
import { didYouMean } from '../../model/nearest.ts';
import type { Session } from '../../model/session.ts';
import type { Registry } from '../../store/registry.ts';
import { findEntry } from '../core/lookup.ts';

/** Finds a session by its key, its worktree's name, its label, the start of its key or id, or any ID of its worktree. */
export function findSession(registry: Registry, reference: string): Session {
  const { sessions } = registry.read();
  const searches = [
    () => sessions.filter(({ id }) => id === reference),
    () =>
      current(
        registry,
        sessions.filter(({ worktree }) => worktree?.name === reference),
      ),
    () => sessions.filter(({ label }) => label === reference),
    () => sessions.filter((session) => beginsWith(session, reference)),
    () => current(registry, inWorktree(registry, reference)),
  ];
  for (const search of searches) {
    const [session, ...others] = search();
    if (others.length > 0) throw ambiguous(reference, search());
    if (session) return session;
  }
  const names = sessions.flatMap(({ worktree }) => worktree?.name ?? []);
  const hint = didYouMean(reference, names) ?? '"coppice session list" shows them all.';
  throw new CoppiceError('not-found', `No session matches "${reference}".`, hint);
}

const beginsWith = ({ id, sessionId }: Session, reference: string) =>
  (reference.length >= 4 && sessionId.startsWith(reference)) ||
  (reference.split(':').length === 3 && id.startsWith(reference));

function inWorktree(registry: Registry, reference: string): Session[] {
  try {
    const { id } = findEntry(registry, reference, 'any');
    return registry.read().sessions.filter(({ worktree }) => worktree?.id === id);
  } catch (error) {
    if (hasCode(error, 'not-found')) return [];
    throw error;
  }
}

/** A live worktree wins over a removed namesake, and in one worktree the newest session does. */
function current(registry: Registry, sessions: Session[]): Session[] {
  const live = sessions.filter(({ worktree }) => {
    const entry = registry.get('worktrees', worktree?.id ?? '');
    return entry && isLive(entry);
  });
  const newest = new Map(
    (live.length > 0 ? live : sessions).map((session) => [session.worktree?.id, session]),
  );
  return [...newest.values()];
}

function ambiguous(reference: string, sessions: Session[]): CoppiceError {
  const keys = sessions.slice(0, 20).map(({ id }) => `  ${id}`);
  return new CoppiceError(
    'ambiguous',
    `"${reference}" matches several sessions:\n${keys.join('\n')}`,
    'Use a key.',
  );
}
