import * as z from 'zod/mini';
import type { Params } from '../api/methods.ts';
import type { SessionRow, SessionState } from '../model/session.ts';
import { validate } from '../model/validate.ts';
import type { WorktreeRecord } from '../model/worktree.ts';

const text = z.optional(z.string());

/** Of OpenClaw's row, only the key is always there. */
const theirRow = z.object({
  key: z.string(),
  sessionId: text,
  agentId: text,
  label: text,
  displayName: text,
  status: text,
  lastRunError: text,
  unread: z.optional(z.boolean()),
  worktree: z.optional(z.object({ id: z.string(), branch: z.string(), repoRoot: z.string() })),
  createdAt: z.optional(z.number()),
  updatedAt: z.nullish(z.number()),
});
const theirPage = z.object({ sessions: z.array(theirRow), nextOffset: z.nullish(z.number()) });

const STATES: Record<string, SessionState> = {
  queued: 'running',
  running: 'running',
  failed: 'failed',
  timeout: 'failed',
  killed: 'stopped',
};

/** Every page of OpenClaw's sessions, as rows of ours. */
export async function listSessions(
  send: (name: 'sessions.list', params: object) => Promise<unknown>,
  { agentId, limit }: Params<'sessions.list'>,
  listWorktrees: () => Promise<WorktreeRecord[]>,
): Promise<SessionRow[]> {
  const rows = new Map<string, z.infer<typeof theirRow>>();
  for (let offset: number | undefined; ; ) {
    const answer = await send('sessions.list', { agentId, limit, offset });
    const { sessions, nextOffset } = validate(theirPage, answer, 'unavailable', 'Invalid list of sessions');
    const before = rows.size;
    for (const row of sessions) rows.set(row.key, row);
    if (!nextOffset || rows.size === before || (limit && rows.size >= limit)) break;
    offset = nextOffset;
  }
  const wanted = [...rows.values()].slice(0, limit);
  const worktrees = wanted.some(({ worktree }) => worktree) ? await listWorktrees() : [];
  const paths = new Map(worktrees.map(({ id, path }) => [id, path]));
  return wanted.map(({ key, worktree, createdAt, updatedAt, ...row }) => ({
    key,
    sessionId: row.sessionId ?? key,
    agentId: row.agentId ?? /^agent:([^:]+):/.exec(key)?.[1] ?? '',
    label: row.label ?? row.displayName,
    mode: 'headless' as const,
    state: STATES[row.status ?? ''] ?? 'idle',
    reason: row.lastRunError,
    unseen: row.unread ?? false,
    worktree: worktree && { ...worktree, path: paths.get(worktree.id) ?? '' },
    createdAt: createdAt ?? updatedAt ?? 0,
    updatedAt: updatedAt ?? createdAt ?? 0,
  }));
}
