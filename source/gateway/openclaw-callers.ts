import type * as z from 'zod/mini';
import type { Result } from '../api/methods.ts';
import { hasCode } from '../model/errors.ts';
import { validate } from '../model/validate.ts';
import { expectSameSession, selectSessions, sessionFilters, sessionGuards } from './openclaw-filters.ts';

// OpenClaw's clients send optional keys that our methods lack. A key about presentation or tuning is left out.
// One that limits or redirects the work (`permissionMode`, `attachments`, `fork`) stays, and is refused by name.

const IGNORED = new Map(
  Object.entries({
    'sessions.list': `includeGlobal includeUnknown includeDerivedTitles includeLastMessage includeActivitySummary
      includePeople excludeSubagents excludeCron excludeSystem configuredAgentsOnly requireLastInteraction sortBy ownerFirst`,
    'sessions.create': `idempotencyKey titleSource category model contextWindow thinkingLevel fastMode emitCommandHooks
      parentSessionKey succeedsParent spawnDepth timeoutMs mentions`,
    'sessions.send': 'agentId thinking timeoutMs mentions',
    'sessions.delete': 'agentId emitLifecycleHooks',
  }).map(([name, keys]) => [name, keys.split(/\s+/)]),
);

/** With these values, a key asks for what happens here anyway. */
const USUAL = new Map<string, Record<string, unknown>>([
  ['sessions.create', { fork: false, incognito: false, attachments: [] }],
  ['sessions.send', { attachments: [] }],
  ['sessions.delete', { deleteTranscript: true, archivedOnly: false }],
]);

type Invoke = (name: string, params: unknown) => Promise<unknown>;

/** Runs a call that may be in OpenClaw's terms. All that it does goes through `invoke`, with the caller's scopes. */
export async function answerCall(invoke: Invoke, name: string, given: unknown): Promise<unknown> {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) return invoke(name, given);
  const matters = ([key, value]: [string, unknown]) =>
    !IGNORED.get(name)?.includes(key) && JSON.stringify(value) !== JSON.stringify(USUAL.get(name)?.[key]);
  const params = Object.fromEntries(Object.entries(given).filter(matters));
  const listSessions = async (filter: object) =>
    ((await invoke('sessions.list', filter)) as Result<'sessions.list'>).sessions;
  /** The keys that `schema` knows, checked, and the others. */
  const split = <Schema extends z.ZodMiniObject>(schema: Schema) =>
    [
      validate(schema, params, 'invalid-params', `Invalid ${name} parameters`),
      Object.fromEntries(Object.entries(params).filter(([key]) => !Object.hasOwn(schema.shape, key))),
    ] as const;

  switch (name) {
    case 'sessions.list': {
      const [filters, rest] = split(sessionFilters);
      return { sessions: selectSessions(await listSessions(rest), filters, Date.now()) };
    }
    case 'sessions.create': {
      const { displayName, task, ...rest } = params;
      return invoke(name, { label: displayName, message: task, ...rest });
    }
    case 'sessions.delete': {
      const [guards, rest] = split(sessionGuards);
      if (Object.keys(guards).length > 0) expectSameSession(await listSessions({}), rest.key, guards);
      return invoke(name, rest);
    }
    case 'worktrees.branches':
      return params.includeRepositoryStatus === true
        ? withRepositoryStatus(invoke(name, params))
        : invoke(name, params);
    default:
      return invoke(name, params);
  }
}

async function withRepositoryStatus(listing: Promise<unknown>) {
  try {
    return { ...((await listing) as Result<'worktrees.branches'>), repositoryStatus: 'git' };
  } catch (error) {
    if (hasCode(error, 'not-a-repository')) return { branches: [], repositoryStatus: 'not_git' };
    throw error;
  }
}
