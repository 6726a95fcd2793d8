import { isLiveSession, type Session, type SessionRow } from '../../model/session.ts';
import type { Context } from '../core/context.ts';
import { noteInterruptions } from './interruptions.ts';
import { openRequest } from './requests.ts';

/** Newest first. */
export async function listSessions(context: Context): Promise<SessionRow[]> {
  await noteInterruptions(context);
  return context.registry.read().sessions.toReversed().map(toRow);
}

export function toRow(session: Session): SessionRow {
  const { id: key, sessionId, agentId, label, state, reason, unseen, cardId, worktree } = session;
  const { permissions, usage, terminal, turns, createdAt, updatedAt } = session;
  const permission = openRequest(session);
  return {
    key,
    sessionId,
    agentId,
    label,
    mode: terminal ? 'terminal' : 'headless',
    isOpen: isLiveSession(session) || undefined,
    state: permission || terminal?.isWaiting ? 'waiting' : state,
    reason,
    unseen,
    permission,
    permissions,
    runId: state === 'running' ? session.runId : undefined,
    turns,
    usage,
    cardId,
    worktree: worktree && {
      id: worktree.id,
      branch: worktree.branch,
      repoRoot: worktree.repoRoot,
      path: worktree.path,
    },
    createdAt,
    updatedAt,
  };
}
