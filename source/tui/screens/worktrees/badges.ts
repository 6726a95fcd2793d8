import { pullRequestCell } from '../../../model/pull-request-text.ts';
import { commandCell } from '../../../model/started-command.ts';
import { aheadBehind } from '../../../model/status-text.ts';
import type { WorktreeRecord, WorktreeStatus } from '../../../model/worktree.ts';
import type { Store } from '../../store/store.ts';
import { type Span, toned } from '../../text/line.ts';

/** A few characters about a worktree, or nothing. */
export type Badge = (status: WorktreeStatus, worktree: WorktreeRecord, store: Store) => Span | undefined;

/** What follows the changes in a row, in order. */
export const BADGES: Badge[] = [
  // Commits ahead of and behind the target.
  aheadBehind,
  (status, _worktree, { host }) => {
    const { text, tone } = pullRequestCell(status, host.now());
    return toned(tone, text);
  },
  ({ commands }) =>
    commands &&
    toned(commands.some(({ failure }) => failure) ? 'bad' : 'accent', commands.map(commandCell).join(' ')),
];
