import type { SessionRow, SessionState } from '../../model/session.ts';
import { stateWord } from '../../model/status-text.ts';
import { isBusy } from '../data/sessions.ts';
import { isAway } from '../data/statuses.ts';
import type { Task } from '../data/tasks.ts';
import type { Store } from '../store/store.ts';
import type { Tone } from '../theme.ts';
import { faint, type Span, toned } from './line.ts';

// Each state has a mark and a word, so that colour is never the only sign.

const SESSION_MARKS: Record<SessionState, [string, Tone?]> = {
  idle: ['○'],
  running: ['●', 'accent'],
  waiting: ['◐', 'warning'],
  failed: ['✗', 'bad'],
  stopped: ['○', 'warning'],
  interrupted: ['✗', 'bad'],
};

const WORKTREE_MARKS: Record<string, [string, Tone?]> = {
  clean: ['○'],
  dirty: ['*', 'warning'],
  merged: ['✓', 'good'],
  'squash-merged': ['✓', 'good'],
  review: ['✓', 'good'],
  'in use': ['●', 'accent'],
  blocked: ['✗', 'bad'],
  missing: ['✗', 'bad'],
  broken: ['✗', 'bad'],
};

export const UNKNOWN = toned('warning', '? unknown');

export function sessionState({ state, unseen }: SessionRow): Span {
  if (state === 'idle' && unseen) return toned('good', '! done');
  const [mark, tone] = SESSION_MARKS[state];
  return toned(tone, `${mark} ${state}`);
}

export function taskState({ lists, statuses, client }: Store, { id, worktree, session }: Task): Span {
  if (isAway(client)) return UNKNOWN;
  if (session && (isBusy(session) || session.unseen || !worktree)) return sessionState(session);
  if (statuses.problemOf(id)) return UNKNOWN;
  const status = statuses.of(id);
  if (!status || status.state === 'removed') return faint(client.obstacle('worktrees.status') ? '' : '…');
  const own = stateWord(status);
  const card =
    worktree?.ownerKind === 'workboard' ? lists.cards.find(({ worktreeId }) => worktreeId === id) : undefined;
  const awaitsPerson = card?.status === 'review' || card?.status === 'blocked';
  const isPlain = own === 'clean' || own === 'dirty';
  if (isPlain && session?.isOpen) return sessionState(session);
  const word = awaitsPerson && isPlain ? card.status : own;
  const [mark, tone] = WORKTREE_MARKS[word] ?? ['!', 'warning'];
  return toned(tone, `${mark} ${word}`);
}

/** The margin of a row: whether it is selected, and whether it is marked. */
export function margin(isSelected: boolean, isMarked = false): Span {
  return toned(isMarked ? 'special' : undefined, `${isSelected ? '❯' : ' '}${isMarked ? '+' : ' '} `);
}
