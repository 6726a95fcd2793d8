import * as z from 'zod/mini';
import { inTerminal, listAgents, loadAgent } from '../../engine/agents/agent.ts';
import { chooseFolder, createSession, createSessionWithFreeName } from '../../engine/sessions/create.ts';
import { deleteSession, PRESERVED_REASONS } from '../../engine/sessions/delete.ts';
import { findSession } from '../../engine/sessions/find.ts';
import { listSessions } from '../../engine/sessions/list.ts';
import { launchAgent } from '../../engine/sessions/live/launch.ts';
import { openTask } from '../../engine/sessions/live/open.ts';
import { runOnce } from '../../engine/sessions/run.ts';
import { sendInBackground } from '../../engine/sessions/turn.ts';
import { nameFromPrompt, numbered } from '../../model/prompt-names.ts';
import { agentSummary, permissionLevel, runResult, sessionMode, sessionRow } from '../../model/session.ts';
import { type Size, terminalSize } from '../../model/terminal/terminal.ts';
import { absolutePath, argument, flag, message, method, word } from '../method.ts';

export const byKey = z.strictObject({ key: word });
const worktreeLink = z.object({ id: z.string(), path: z.string(), branch: z.string() });
export const preservedWorktree = z.extend(worktreeLink, { reason: z.enum(PRESERVED_REASONS) });

/** `fallbackCwd` serves only when neither `cwd` nor the agent names a folder. */
const folders = { cwd: z.optional(absolutePath), fallbackCwd: z.optional(absolutePath) };

const size = z.partial(terminalSize).shape;
const sizeOf = ({ cols, rows }: Partial<Size>) => (cols && rows ? { cols, rows } : undefined);

const createParams = z
  .strictObject({
    ...folders,
    agentId: z.optional(word),
    label: z.optional(word),
    message: z.optional(message),
    worktree: flag,
    worktreeBaseRef: z.optional(word),
    worktreeName: z.optional(word),
    worktreeBranch: z.optional(word),
    takeChanges: flag,
    permissions: z.optional(permissionLevel),
    mode: z.optional(sessionMode),
    ...size,
  })
  .check(
    z.refine(
      ({ worktree, cwd, worktreeBaseRef, worktreeName, worktreeBranch, takeChanges }) =>
        worktree || (cwd ?? worktreeBaseRef ?? worktreeName ?? worktreeBranch ?? takeChanges) === undefined,
      'cwd, takeChanges, worktreeBaseRef, worktreeName and worktreeBranch need worktree: true',
    ),
  );

export const sessionMethods = {
  'agents.available': method({
    scope: 'operator.read',
    input: z.strictObject({}),
    output: z.object({ agents: z.array(agentSummary) }),
    handler: (context) => ({ agents: listAgents(context) }),
  }),
  'sessions.run': method({
    scope: 'operator.admin',
    input: z
      .strictObject({
        ...folders,
        prompt: z.optional(message),
        command: z.optional(z.array(argument).check(z.minLength(1))),
        agentId: z.optional(word),
        baseRef: z.optional(word),
        merge: flag,
        cleanup: flag,
        permissions: z.optional(permissionLevel),
        runId: z.optional(z.uuid()),
      })
      .check(
        z.refine(({ prompt, command }) => (prompt ?? command) !== undefined, 'needs a prompt or a command'),
      ),
    output: runResult,
    handler: runOnce,
  }),
  'sessions.create': method({
    scope: 'operator.write',
    needsAdmin: ({ cwd, fallbackCwd, agentId, worktreeBranch, takeChanges, mode }, context) =>
      takeChanges ||
      mode === 'terminal' ||
      (cwd ?? worktreeBranch) !== undefined ||
      (fallbackCwd !== undefined && loadAgent(context, { id: agentId }).workspace === undefined),
    input: createParams,
    output: z.object({
      ok: z.literal(true),
      key: z.string(),
      sessionId: z.string(),
      mode: z.optional(sessionMode),
      runStarted: z.boolean(),
      runId: z.optional(z.string()),
      worktree: z.optional(worktreeLink),
    }),
    async handler(context, params) {
      const { label, worktreeName: name, worktreeBaseRef: baseRef, permissions, message: prompt } = params;
      const configured = loadAgent(context, { id: params.agentId });
      const live = params.mode === 'terminal' ? inTerminal(configured) : undefined;
      const agent = {
        ...(live ?? configured),
        useWorktree: configured.useWorktree && params.worktree === true,
      };
      const { worktreeBranch: branch, takeChanges } = params;
      const start = { branch, openBranch: branch !== undefined, takeChanges };
      const request = {
        ...start,
        agent,
        folder: chooseFolder(agent, params),
        label,
        name,
        baseRef,
        permissions,
      };
      const session = await (prompt && (name ?? branch) === undefined && agent.useWorktree
        ? createSessionWithFreeName(context, request, numbered(nameFromPrompt(prompt)))
        : createSession(context, request));
      const runId = live
        ? (await launchAgent(context, session, { prompt, size: sizeOf(params) })).runId
        : prompt && sendInBackground(context, session, prompt);
      const worktree = session.worktree && {
        id: session.worktree.id,
        path: session.worktree.path,
        branch: session.worktree.branch,
      };
      return {
        ok: true as const,
        key: session.id,
        sessionId: session.sessionId,
        // OpenClaw's clients know no such key.
        mode: params.mode && (live ? ('terminal' as const) : ('headless' as const)),
        runStarted: runId !== undefined,
        runId,
        worktree,
      };
    },
  }),
  'sessions.open': method({
    scope: 'operator.admin',
    input: z.strictObject({
      id: word,
      terminal: z.optional(word.check(z.regex(/^\w[\w.-]{0,63}$/, 'must be a short word'))),
      ...size,
    }),
    output: z.object({ id: z.string(), terminal: z.string() }),
    handler: (context, params) => openTask(context, params.id, params.terminal, sizeOf(params)),
  }),
  'sessions.list': method({
    scope: 'operator.read',
    input: z.strictObject({ agentId: z.optional(word), limit: z.optional(z.int().check(z.gte(1))) }),
    output: z.object({ sessions: z.array(sessionRow) }),
    async handler(context, { agentId, limit }) {
      const sessions = await listSessions(context);
      return {
        sessions: sessions.filter((row) => agentId === undefined || row.agentId === agentId).slice(0, limit),
      };
    },
  }),
  'sessions.rename': method({
    scope: 'operator.write',
    input: z.extend(byKey, { label: word.check(z.trim(), z.minLength(1), z.maxLength(200)) }),
    output: z.object({ key: z.string(), label: z.string() }),
    async handler({ registry }, { key, label }) {
      const { id } = findSession(registry, key);
      await registry.update((change) => change.patch('sessions', id, { label }));
      return { key: id, label };
    },
  }),
  'sessions.seen': method({
    scope: 'operator.write',
    input: byKey,
    output: z.object({ key: z.string() }),
    async handler({ registry }, { key }) {
      const { id, unseen } = findSession(registry, key);
      if (unseen) await registry.update((change) => change.patch('sessions', id, { unseen: false }));
      return { key: id };
    },
  }),
  'sessions.delete': method({
    scope: 'operator.admin',
    input: byKey,
    output: z.object({
      ok: z.literal(true),
      key: z.string(),
      deleted: z.boolean(),
      archived: z.array(z.string()),
      worktreePreserved: z.optional(preservedWorktree),
    }),
    async handler(context, { key }) {
      const session = findSession(context.registry, key);
      return {
        ok: true as const,
        key: session.id,
        deleted: true,
        archived: [],
        worktreePreserved: await deleteSession(context, session),
      };
    },
  }),
};
