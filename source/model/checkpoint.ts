import * as z from 'zod/mini';
import { usage } from './session.ts';
import { count, someOf } from './text.ts';
import { worktreeRecord } from './worktree.ts';

const leftOutReason = z.enum(['provisioned', 'filtered', 'too-large', 'repository', 'unreadable']);
export type LeftOutReason = z.infer<typeof leftOutReason>;

export const leftOutFile = z.object({ path: z.string(), reason: leftOutReason });
export type LeftOutFile = z.infer<typeof leftOutFile>;

export const turnRow = z.object({
  n: z.number(),
  /** An agent's turn, a checkpoint made by hand, or one that a rewind made of work in no other. */
  kind: z.enum(['turn', 'checkpoint', 'rewind']),
  prompt: z.optional(z.string()),
  label: z.optional(z.string()),
  startedAt: z.number(),
  endedAt: z.optional(z.number()),
  files: z.array(z.string()),
  added: z.number(),
  deleted: z.number(),
  usage: z.optional(usage),
  leftOut: z.optional(z.array(leftOutFile)),
  /** Why one of its checkpoints is missing. */
  error: z.optional(z.string()),
});
export type TurnRow = z.infer<typeof turnRow>;

export const rewindResult = z.object({
  /** Where it went: to the start or the end of this turn. */
  turn: z.number(),
  edge: z.enum(['start', 'end']),
  /** False if the worktree was there already. */
  changed: z.boolean(),
  files: z.array(z.string()),
  leftAlone: z.array(z.string()),
  /** How many commits the branch no longer has, and the remote branches that have any of them. */
  droppedCommits: z.number(),
  pushedTo: z.array(z.string()),
  worktree: worktreeRecord,
});
export type RewindResult = z.infer<typeof rewindResult>;

/** What changes a checkout as a whole, and can be undone. */
export const ACTS = ['rewind', 'discard', 'sync', 'apply', 'take-changes'] as const;
export type ActKind = (typeof ACTS)[number];

const REASONS: Record<LeftOutReason, string> = {
  provisioned: 'provisioned',
  filtered: 'encrypted or filtered',
  'too-large': 'too large',
  repository: 'another repository',
  unreadable: 'unreadable',
};

export const describeLeftOut = (files: readonly LeftOutFile[]): string =>
  someOf(files.map(({ path, reason }) => `${path} (${REASONS[reason]})`));

export const describePoint = ({ turn, edge }: Pick<RewindResult, 'turn' | 'edge'>): string =>
  `${edge === 'start' ? 'before' : 'the end of'} turn ${turn}`;

export const describeMoment = (point: Pick<RewindResult, 'turn' | 'edge'>): string =>
  `${point.edge === 'end' ? 'at ' : ''}${describePoint(point)}`;

export function titleOf({ kind, label, prompt }: TurnRow): string {
  return label ?? (prompt?.trim().split('\n')[0] || (kind === 'turn' ? '(no prompt known)' : 'Checkpoint'));
}

export function describeWork({ files, added, deleted, endedAt, error }: TurnRow): string {
  if (error) return 'no checkpoint';
  if (endedAt === undefined) return 'not ended';
  return files.length > 0 ? `${count(files.length, 'file')} +${added} -${deleted}` : 'no change';
}

/** What a rewind did, or would do. */
export function describeRewind({ files, leftAlone, droppedCommits, pushedTo }: RewindResult): string[] {
  return [
    files.length > 0 && `Changes ${count(files.length, 'file')}: ${someOf(files)}`,
    droppedCommits > 0 && `Takes back ${count(droppedCommits, 'commit')}.`,
    pushedTo.length > 0 && `Commits that it takes back were pushed, and stay on ${someOf(pushedTo)}.`,
    leftAlone.length > 0 && `Leaves alone what a checkpoint does not hold: ${someOf(leftAlone)}`,
  ].filter((line) => line !== false);
}
