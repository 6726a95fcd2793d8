import * as z from 'zod/mini';
import { acceptSuggestion } from '../../engine/sessions/accept.ts';
import { suggestTask } from '../../engine/sessions/suggest.ts';
import { suggestedTask, suggestion } from '../../model/suggestion.ts';
import { absolutePath, method, word } from '../method.ts';

export const suggestionMethods = {
  'taskSuggestions.list': method({
    scope: 'operator.read',
    input: z.strictObject({ sessionKey: z.optional(word), agentId: z.optional(word) }),
    output: z.object({ suggestions: z.array(suggestion) }),
    handler: ({ live }, { sessionKey, agentId }) => ({
      suggestions: live.suggestions
        .list()
        .filter(
          (task) =>
            (sessionKey ?? task.sessionKey) === task.sessionKey && (agentId ?? task.agentId) === task.agentId,
        ),
    }),
  }),
  'taskSuggestions.create': method({
    scope: 'operator.write',
    input: z.strictObject({
      ...suggestedTask.shape,
      cwd: absolutePath,
      sessionKey: word.check(z.minLength(1)),
      agentId: z.optional(word),
    }),
    output: z.object({ taskId: z.string(), suggestion }),
    handler(context, task) {
      const created = suggestTask(context, task);
      return { taskId: created.id, suggestion: created };
    },
  }),
  'taskSuggestions.accept': method({
    scope: 'operator.admin',
    input: z.strictObject({
      taskId: word,
      mode: z.optional(z.literal('worktree')),
      from: z.optional(z.enum(['base', 'session'])),
    }),
    output: z.object({ taskId: z.string(), key: z.string() }),
    handler: async (context, { taskId, from = 'base' }) => ({
      taskId,
      key: await acceptSuggestion(context, taskId, from),
    }),
  }),
  'taskSuggestions.dismiss': method({
    scope: 'operator.write',
    input: z.strictObject({ taskId: word, reason: z.optional(word), sessionKey: z.optional(word) }),
    output: z.object({ taskId: z.string(), dismissed: z.boolean() }),
    handler: ({ live }, { taskId, sessionKey }) => ({
      taskId,
      dismissed: live.suggestions.dismiss(taskId, sessionKey),
    }),
  }),
};
