import { isLive } from '../../model/entry.ts';
import { hasCode, messageOf } from '../../model/errors.ts';
import type { Session } from '../../model/session.ts';
import { DAY_MS } from '../../model/text.ts';
import { forgetTerminals, listTerminals } from '../../store/terminals.ts';
import { Transcript } from '../../store/transcript.ts';
import { withLock } from '../../system/locks.ts';
import type { Context } from '../core/context.ts';
import { lockOn } from '../core/leases.ts';
import { removeWorktree } from '../lifecycle/remove/remove.ts';
import { stopSession } from './stop.ts';
import { closeTerminals } from './terminals/close.ts';
import { turnLock } from './turn-locks.ts';

export const PRESERVED_REASONS = [
  'dirty',
  'busy',
  'foreign-lock',
  'snapshot-failed',
  'cleanup-failed',
  'owner-mismatch',
  'missing-scope',
] as const;
export type Preserved = {
  id: string;
  branch: string;
  path: string;
  reason: (typeof PRESERVED_REASONS)[number];
};

/** Deletes a session, and its worktree if that is lossless. Otherwise it returns the worktree, which stays. */
export async function deleteSession(context: Context, session: Session): Promise<Preserved | undefined> {
  await stopSession(context, session);
  if (!session.worktree) await closeTerminals(context, session.sessionId);
  const work = async () => {
    const preserved = await removeIfLossless(context, session);
    await forget(context, [session]);
    return preserved;
  };
  return withLock(turnLock(context.layout, session), work, { signal: context.signal });
}

/** A one-off run is of no more use once its snapshot has gone, nor is a terminal's last screen. */
export async function forgetOldRuns(context: Context): Promise<void> {
  const { sessions, worktrees } = context.registry.read();
  const known = new Set(worktrees.map(({ id }) => id));
  const expiry = context.host.now() - context.config.cleanup.snapshot_days * DAY_MS;
  const isOld = ({ oneOff, state, updatedAt, worktree }: Session) =>
    oneOff && state !== 'running' && updatedAt < expiry && !known.has(worktree?.id ?? '');
  const old = sessions.filter(isOld);
  if (old.length > 0) await forget(context, old);
  const owners = new Set([...known, ...sessions.map(({ sessionId }) => sessionId)]);
  for (const { owner } of listTerminals(context.layout))
    if (!owners.has(owner)) forgetTerminals(context.layout, owner);
}

async function forget({ registry, layout }: Context, sessions: readonly Session[]): Promise<void> {
  await registry.update((change) => {
    for (const { id, cardId } of sessions) {
      change.delete('sessions', id);
      if (cardId) change.patch('cards', cardId, { sessionKey: undefined });
    }
  });
  for (const { sessionId } of sessions) new Transcript(layout, sessionId).delete();
}

async function removeIfLossless(context: Context, session: Session): Promise<Preserved | undefined> {
  const entry = context.registry.get('worktrees', session.worktree?.id ?? '');
  if (!entry || !isLive(entry)) return undefined;
  const preserved = (reason: Preserved['reason'], why: string) => {
    context.notify('info', why);
    return { id: entry.id, branch: entry.branch, path: entry.path, reason };
  };
  if (entry.ownerId !== (session.cardId ?? session.id))
    return preserved('owner-mismatch', `"${entry.name}" is not this session's own, and stays.`);
  try {
    const { snapshotError } = await removeWorktree(context, entry, {
      reason: 'session-deleted',
      byPerson: false,
      ifLossless: true,
    });
    return snapshotError ? preserved('snapshot-failed', snapshotError) : undefined;
  } catch (error) {
    context.signal?.throwIfAborted();
    // A person at hand is asked about the teardown script, and then deletes it again.
    if (hasCode(error, 'untrusted') && context.trustPrompt) throw error;
    if (hasCode(error, 'not-lossless')) return preserved('dirty', messageOf(error));
    const lock = lockOn(context.layout, entry);
    return preserved(
      lock ? (lock.kind === 'run' ? 'busy' : 'foreign-lock') : 'cleanup-failed',
      messageOf(error),
    );
  }
}
