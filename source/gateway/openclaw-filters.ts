import * as z from 'zod/mini';
import { CoppiceError } from '../model/errors.ts';
import type { SessionRow } from '../model/session.ts';

const count = (least: number) => z.optional(z.int().check(z.gte(least)));
const [text, flag] = [z.optional(z.string()), z.optional(z.boolean())];

/** These ask for what none of our sessions has: a project, a group, a parent, a board or a person. */
const NEVER_MET = {
  projectId: text,
  group: text,
  spawnedBy: text,
  creatorId: text,
  ownerId: text,
  involvingProfileId: text,
  boardFace: text,
  profileRelation: z.optional(z.object({})),
  involvingMe: flag,
  pinned: flag,
  hasBoard: flag,
};

/** How OpenClaw's clients narrow `sessions.list`. */
export const sessionFilters = z.object({
  ...NEVER_MET,
  limit: count(1),
  offset: count(0),
  activeMinutes: count(1),
  activeOnly: flag,
  archived: z.optional(z.union([z.boolean(), z.literal('all')])),
  label: text,
  search: text,
  workspaceDir: text,
});

export function selectSessions(rows: SessionRow[], filters: z.infer<typeof sessionFilters>, now: number) {
  const { limit, offset = 0, activeMinutes, activeOnly, archived, label, search, workspaceDir } = filters;
  if (archived === true || Object.keys(NEVER_MET).some((key) => Reflect.get(filters, key))) return [];
  const isSought = (words = '') => words.toLowerCase().includes(search?.trim().toLowerCase() ?? '');
  return rows
    .filter((row) => !activeMinutes || row.updatedAt >= now - activeMinutes * 60_000)
    .filter((row) => !activeOnly || row.state === 'running' || row.state === 'waiting')
    .filter((row) => !label || row.label === label)
    .filter((row) => !workspaceDir || [row.worktree?.path, row.worktree?.repoRoot].includes(workspaceDir))
    .filter((row) => isSought(row.key) || isSought(row.label))
    .slice(offset, limit && offset + limit);
}

/** How they make sure that `sessions.delete` takes the session that they saw. */
export const sessionGuards = z.object({
  expectedSessionId: text,
  expectedSessionUpdatedAt: z.optional(z.number()),
});

export function expectSameSession(rows: SessionRow[], key: unknown, guards: z.infer<typeof sessionGuards>) {
  const row = rows.find((candidate) => candidate.key === key);
  const { expectedSessionId = row?.sessionId, expectedSessionUpdatedAt = row?.updatedAt } = guards;
  if (row && row.sessionId === expectedSessionId && row.updatedAt === expectedSessionUpdatedAt) return;
  throw new CoppiceError(
    'refused',
    'The session is not as expected, so it was kept.',
    'List the sessions again.',
  );
}
