import * as z from 'zod/mini';
import { permissionLevel } from './session.ts';

export const cardStatus = z.enum(['todo', 'ready', 'running', 'review', 'blocked', 'done']);
export type CardStatus = z.infer<typeof cardStatus>;

/** Lowest first. */
export const cardPriority = z.enum(['low', 'normal', 'high', 'urgent']);
export type CardPriority = z.infer<typeof cardPriority>;

/** `path` and `branch` name the source until dispatch, then the card's own worktree. */
const cardWorkspace = z.object({
  kind: z.literal('worktree'),
  path: z.string(),
  branch: z.optional(z.string()),
  sourcePath: z.optional(z.string()),
  sourceBranch: z.optional(z.string()),
});

export const card = z.object({
  id: z.string(),
  title: z.string(),
  prompt: z.optional(z.string()),
  agentId: z.optional(z.string()),
  priority: cardPriority,
  permissions: z.optional(permissionLevel),
  /** A token without admin wrote it or made it ready, so it runs with that token's rights, whoever dispatches it. */
  restricted: z.optional(z.boolean()),
  /** Ids of the cards that must be done first. */
  after: z.array(z.string()),
  status: cardStatus,
  reason: z.optional(z.string()),
  workspace: z.optional(cardWorkspace),
  worktreeId: z.optional(z.string()),
  sessionKey: z.optional(z.string()),
  /** Where its work landed. This outlives its worktree's record, for the cards that wait for it. */
  merged: z.optional(z.object({ commonDir: z.string(), into: z.string(), commit: z.string() })),
  createdAt: z.number(),
  updatedAt: z.number(),
});
export type Card = z.infer<typeof card>;

export const dispatchResult = z.object({
  started: z.array(z.object({ cardId: z.string(), title: z.string(), sessionKey: z.string() })),
  startFailures: z.array(z.object({ cardId: z.string(), title: z.string(), error: z.string() })),
  denied: z.optional(z.array(z.object({ cardId: z.string(), title: z.string() }))),
});
export type DispatchResult = z.infer<typeof dispatchResult>;

/** For a stable sort, which leaves cards of one priority oldest first. */
export const byPriority = (a: Card, b: Card) =>
  cardPriority.options.indexOf(b.priority) - cardPriority.options.indexOf(a.priority);
