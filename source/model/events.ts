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
    'rewind',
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

/** Something that a person is told of, once. It is about a session's `key`, or else a worktree. */
export type Attention = {
  event: 'waiting' | 'finished' | 'failed' | 'checks-failed' | 'review';
  key?: string;
  worktreeId?: string;
  name: string;
  /** What it asks, or why it failed. It may hold an agent's words. */
  text?: string;
};

const HEADLINES: Record<Attention['event'], string> = {
  waiting: 'needs you',
  finished: 'has finished',
  failed: 'has failed',
  'checks-failed': 'has failing checks',
  review: 'has a new review',
};

export const headlineOf = ({ event, name }: Attention) => `${name} ${HEADLINES[event]}`;

/** What subscribers hear, embedded or on a gateway. A `changed` event means: list again. */
export type Broadcast =
  | { event: 'worktrees.changed' | 'sessions.changed' | 'workboard.changed'; payload: { ts: number } }
  | { event: 'worktrees.lifecycle'; payload: LifecycleEvent }
  | { event: 'sessions.attention'; payload: Attention }
  | { event: 'chat'; payload: ChatEvent }
  | { event: 'task.suggestion'; payload: SuggestionEvent };
