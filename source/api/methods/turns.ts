import * as z from 'zod/mini';
import { findSession } from '../../engine/sessions/find.ts';
import { followReports } from '../../engine/sessions/live/follow.ts';
import { answerRequest } from '../../engine/sessions/requests.ts';
import { stopSession } from '../../engine/sessions/stop.ts';
import { sendInBackground, takeTurn } from '../../engine/sessions/turn.ts';
import { waitForSession } from '../../engine/sessions/wait.ts';
import { sessionRow, transcriptItem, turnResult } from '../../model/session.ts';
import { gapMark, Transcript } from '../../store/transcript.ts';
import { flag, message, method, word } from '../method.ts';
import { byKey } from './sessions.ts';

const position = z.optional(z.int().check(z.gte(0)));

export const turnMethods = {
  'sessions.send': method({
    scope: 'operator.write',
    input: z.extend(byKey, { message, wait: flag, idempotencyKey: z.optional(word) }),
    output: z.partial(turnResult, { exit: true }),
    async handler(context, { key, message: prompt, wait, idempotencyKey }) {
      await followReports(context);
      const session = findSession(context.registry, key);
      const send = () => sendInBackground(context, session, prompt);
      if (!wait) return { runId: context.live.once(session.id, idempotencyKey, send) };
      const runId = crypto.randomUUID();
      const { exit, reason, denied, usage } = await takeTurn(context, session, {
        prompt,
        runId,
        watched: true,
      });
      return { runId, exit, reason, denied, usage };
    },
  }),
  'sessions.wait': method({
    scope: 'operator.read',
    input: z.extend(byKey, {
      timeoutSeconds: z.optional(z.number().check(z.gte(0))),
      untilEnded: flag,
      watching: flag,
    }),
    output: z.extend(sessionRow, { timedOut: flag }),
    needsAdmin: ({ watching }) => watching === true,
    async handler(context, { key, watching, ...how }) {
      const session = findSession(context.registry, key);
      if (watching) context.live.watched.add(session.id);
      return waitForSession(context, session, how).finally(
        () => watching && context.live.watched.delete(session.id),
      );
    },
  }),
  'sessions.transcript': method({
    scope: 'operator.read',
    input: z.extend(byKey, { maxBytes: z.optional(z.int().check(z.gte(1))), before: position }),
    output: z.object({ key: z.string(), items: z.array(transcriptItem), earlier: position }),
    handler({ registry, layout }, { key, maxBytes, before }) {
      const { id, sessionId } = findSession(registry, key);
      const { items, earlier } = new Transcript(layout, sessionId).read({ maxBytes, before });
      // A caller that asked for no part of it takes this for the whole.
      const isSilentGap = earlier !== undefined && maxBytes === undefined && before === undefined;
      const gap = isSilentGap
        ? [gapMark('What came earlier is not in this answer. Ask again with "before".')]
        : [];
      return { key: id, items: [...gap, ...items], earlier };
    },
  }),
  'sessions.answer': method({
    scope: 'operator.admin',
    input: z
      .strictObject({ requestId: z.optional(word), key: z.optional(word), optionId: word })
      .check(
        z.refine(({ requestId, key }) => (requestId ?? key) !== undefined, 'needs a requestId or a key'),
      ),
    output: z.object({ ok: z.literal(true), key: z.string(), title: z.string(), optionId: z.string() }),
    async handler(context, { key, ...answer }) {
      const sessionKey = key === undefined ? undefined : findSession(context.registry, key).id;
      return { ok: true as const, ...(await answerRequest(context, { ...answer, sessionKey })) };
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
};
