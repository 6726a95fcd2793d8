import * as z from 'zod/mini';
import { countSessions } from '../../engine/sessions/counts.ts';
import { method, word } from '../method.ts';

const byKey = z.strictObject({ key: word });

/** These run for every shell prompt, and every change of a live agent's state, so they load little. */
export const attentionMethods = {
  'sessions.status': method({
    scope: 'operator.read',
    input: z.strictObject({}),
    output: z.object({ running: z.number(), waiting: z.number(), unseen: z.number() }),
    handler: countSessions,
  }),
  'sessions.takeReport': method({
    scope: 'operator.admin',
    isLocal: true,
    input: byKey,
    output: z.object({}),
    async handler(context, { key }) {
      await (await import('../../engine/sessions/live/catch-up.ts')).takeReport(context, { id: key });
      return {};
    },
  }),
  'sessions.callTool': method({
    scope: 'operator.admin',
    isLocal: true,
    input: z.extend(byKey, { request: z.string() }),
    output: z.unknown(),
    handler: async (context, { key, request }) =>
      (await import('../../engine/sessions/tools.ts')).answerLiveAgent(context, key, request),
  }),
};
