import * as z from 'zod/mini';
import { listAgents, loadAgent } from '../../engine/agents/agent.ts';
import { chooseFolder, createSession } from '../../engine/sessions/create.ts';
import { deleteSession, PRESERVED_REASONS } from '../../engine/sessions/delete.ts';
import { findSession, listSessions } from '../../engine/sessions/list.ts';
import { runOnce } from '../../engine/sessions/run.ts';
import { stopSession } from '../../engine/sessions/stop.ts';
import { sendInBackground, takeTurn } from '../../engine/sessions/turn.ts';
import { agentSummary, runResult, sessionRow, transcriptItem, turnResult } from '../../model/session.ts';
import { transcriptOf } from '../../store/transcript.ts';
import { absolutePath, argument, flag, message, method, word } from '../method.ts';

const byKey = z.strictObject({ key: word });
const place = z.object({ id: z.string(), path: z.string(), branch: z.string() });
export const preservedWorktree = z.extend(place, { reason: z.enum(PRESERVED_REASONS) });

/** `fallbackCwd` serves only when neither `cwd` nor the agent names a folder. */
const folders = { cwd: z.optional(absolutePath), fallbackCwd: z.optional(absolutePath) };

const createParams = z
  .strictObject({
    ...folders,
    agentId: z.optional(word),
    label: z.optional(word),
    message: z.optional(message),
    worktree: flag,
    worktreeBaseRef: z.optional(word),
    worktreeName: z.optional(word),
  })
  .check(
    z.refine(
      ({ worktree, cwd, worktreeBaseRef, worktreeName }) =>
        worktree || (cwd ?? worktreeBaseRef ?? worktreeName) === undefined,
      'cwd, worktreeBaseRef and worktreeName need worktree: true',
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
      })
      .check(
        z.refine(({ prompt, command }) => (prompt ?? command) !== undefined, 'needs a prompt or a command'),
      ),
    output: runResult,
    handler: runOnce,
  }),
  'sessions.create': method({
    scope: 'operator.write',
    needsAdmin: ({ cwd, fallbackCwd, agentId }, context) =>
      cwd !== undefined ||
      (fallbackCwd !== undefined && loadAgent(context, { id: agentId }).workspace === undefined),
    input: createParams,
    output: z.object({
      ok: z.literal(true),
      key: z.string(),
      sessionId: z.string(),
      runStarted: z.boolean(),
      runId: z.optional(z.string()),
      worktree: z.optional(place),
    }),
    async handler(context, params) {
      const { label, worktreeName: name, worktreeBaseRef: baseRef } = params;
      const configured = loadAgent(context, { id: params.agentId });
      const agent = { ...configured, useWorktree: configured.useWorktree && params.worktree === true };
      const session = await createSession(context, {
        agent,
        folder: chooseFolder(agent, params),
        label,
        name,
        baseRef,
      });
      const runId = params.message && sendInBackground(context, session, params.message);
      const worktree = session.worktree && {
        id: session.worktree.id,
        path: session.worktree.path,
        branch: session.worktree.branch,
      };
      return {
        ok: true as const,
        key: session.id,
        sessionId: session.sessionId,
        runStarted: runId !== undefined,
        runId,
        worktree,
      };
    },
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
  'sessions.send': method({
    scope: 'operator.write',
    input: z.extend(byKey, { message, wait: flag, idempotencyKey: z.optional(word) }),
    output: z.partial(turnResult, { exit: true }),
    async handler(context, { key, message: prompt, wait, idempotencyKey }) {
      const session = findSession(context.registry, key);
      if (!wait)
        return {
          runId: context.live.once(session.id, idempotencyKey, () =>
            sendInBackground(context, session, prompt),
          ),
        };
      const runId = crypto.randomUUID();
      const { exit, reason } = await takeTurn(context, session, { prompt, runId, watched: true });
      return { runId, exit, reason };
    },
  }),
  'sessions.transcript': method({
    scope: 'operator.read',
    input: z.extend(byKey, { maxBytes: z.optional(z.int().check(z.gte(1))) }),
    output: z.object({ key: z.string(), items: z.array(transcriptItem) }),
    handler({ registry, layout }, { key, maxBytes }) {
      const { id, sessionId } = findSession(registry, key);
      return { key: id, items: transcriptOf(layout, sessionId).tail(maxBytes).items };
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
  'sessions.answer': method({
    scope: 'operator.admin',
    input: z.strictObject({ requestId: word, optionId: word }),
    output: z.object({ ok: z.literal(true) }),
    handler({ live }, { requestId, optionId }) {
      live.answer(requestId, optionId);
      return { ok: true as const };
    },
  }),
  'sessions.stop': method({
    scope: 'operator.write',
    input: byKey,
    output: z.object({ key: z.string(), stopped: z.boolean() }),
    async handler(context, { key }) {
      const session = findSession(context.registry, key);
      return { key: session.id, stopped: await stopSession(context, session) };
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
