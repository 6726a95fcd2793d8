import * as z from 'zod/mini';
import type { TranscriptItem } from './session.ts';
import type { Suggestion } from './suggestion.ts';

/** One finished stage of work on a worktree. */
export const lifecycleEvent = z.object({
  type: z.enum([
    'create',
    'copy',
    'setup',
    'execute-start',
    'execute-end',
    'dry-run',
    'check',
    'merge',
    'undo',
    'teardown',
    'snapshot',
    'cleanup',
    'restore',
    'purge',
    'adopt',
    'recover',
    'pull-request',
  ]),
  at: z.number(),
  durationMs: z.number(),
  ok: z.boolean(),
  worktreeId: z.optional(z.string()),
  name: z.string(),
  detail: z.optional(z.string()),
});
export type LifecycleEvent = z.infer<typeof lifecycleEvent>;

/** Narration for whoever made a call. `output` is a script's or agent's own text, in any pieces. */
export type Notice = { kind: 'progress' | 'info' | 'warning' | 'output'; text: string };

export type ChatContent =
  | { state: 'delta'; deltaText: string; message: { role: TranscriptItem['role'] } }
  | { state: 'final' }
  | { state: 'aborted' | 'error'; errorMessage?: string };

export type ChatEvent = { runId: string; sessionKey: string; agentId: string; seq: number } & ChatContent;

type SuggestionEvent =
  | { action: 'created'; suggestion: Suggestion }
  | { action: 'resolved'; taskId: string; resolution: 'accepted' | 'dismissed' | 'expired' };

/** What subscribers hear, embedded or on a gateway. A `changed` event means: list again. */
export type Broadcast =
  | { event: 'worktrees.changed' | 'sessions.changed' | 'workboard.changed'; payload: { ts: number } }
  | { event: 'worktrees.lifecycle'; payload: LifecycleEvent }
  | { event: 'chat'; payload: ChatEvent }
  | { event: 'task.suggestion'; payload: SuggestionEvent };
