import { formatSpan } from './text.ts';
import type { RemovalReason, WorktreeStatus } from './worktree.ts';

// The words in which commands and the UI both describe a worktree.

export const REMOVAL_REASONS: Record<RemovalReason, string> = {
  requested: 'removed by hand',
  merged: 'merged',
  idle: 'idle',
  'run-ended': 'run ended',
  'session-deleted': 'session deleted',
  missing: 'folder deleted',
  interrupted: 'never finished',
};

/** What people call a repository: "shop" for shop, shop.git, shop/.git and shop/.bare. */
export function repositoryName(repoRoot: string): string {
  const parts = repoRoot.split('/').filter(Boolean);
  const name = parts.findLast((part) => part !== '.git' && part !== '.bare');
  return name?.replace(/\.git$/, '') ?? repoRoot;
}

export function stateWord({ state, lock, operation, merged }: WorktreeStatus): string {
  if (state !== 'clean' && state !== 'dirty') return state;
  if (lock) return lock.kind === 'run' ? 'in use' : 'locked';
  return operation ?? (state === 'clean' && merged ? merged : state);
}

export function lineCounts({ changes }: WorktreeStatus): string {
  return changes && changes.insertions + changes.deletions > 0
    ? `+${changes.insertions} -${changes.deletions}`
    : '';
}

/** A question mark says that the counts are in doubt, since no count at all means "level with the target". */
export function aheadBehind({ ahead, behind, changes, problem }: WorktreeStatus): string {
  return `${ahead ? `↑${ahead}` : ''}${behind ? `↓${behind}` : ''}${changes && problem ? '?' : ''}`;
}

export function ago(time: number, now: number): string {
  const span = formatSpan(now - time);
  return span === 'now' ? 'just now' : `${span} ago`;
}

export function dueIn(time: number, now: number): string {
  const span = formatSpan(time - now);
  return span === 'now' ? 'at the next cleanup' : `in ${span}`;
}
