import type { SessionRow } from '../../../model/session.ts';
import { answerItsSession, goToWorktree, mergeItsWorktree, UNDO } from '../../actions/shared.ts';
import { isBusy, sessionName } from '../../data/sessions.ts';
import { askToCreate } from '../../dialogs/create/index.ts';
import { askToDeleteSession } from '../../dialogs/delete-session/index.ts';
import { askForReply } from '../../dialogs/reply/index.ts';
import { askToStop } from '../../dialogs/stop/index.ts';
import type { Action } from '../../keymap/action.ts';
import { sessionRows } from './rows.ts';

export const SESSION_ACTIONS: Action[] = [
  {
    name: 'new',
    keys: ['n'],
    label: 'new',
    help: 'New session',
    needs: 'sessions.create',
    obstacle: ({ lists }) => lists.obstacle('sessions'),
    run: askToCreate,
  },
  sessionRows.action({
    name: 'reply',
    keys: ['i'],
    label: 'reply',
    help: 'Reply: send the next turn',
    needs: 'sessions.send',
    run: askForReply,
  }),
  sessionRows.action({
    ...answerItsSession((session: SessionRow) => session),
    keys: ['enter', 'P'],
    label: 'answer',
    obstacle: ({ permission }) =>
      permission ? undefined : 'It is not asking for permission. Press i to reply.',
  }),
  sessionRows.action({
    name: 'stop',
    keys: ['x'],
    label: 'stop',
    help: 'Stop its turn, keeping the work',
    needs: 'sessions.stop',
    obstacle: (row) => (isBusy(row) ? undefined : 'It is not running.'),
    run: (store, row) => askToStop(store, row.key, sessionName(row)),
  }),
  sessionRows.action(goToWorktree(({ worktree }) => worktree?.id)),
  sessionRows.action(mergeItsWorktree(({ worktree }) => worktree?.id)),
  sessionRows.action({
    name: 'delete-session',
    keys: ['d'],
    label: 'delete',
    help: 'Delete the session',
    needs: 'sessions.delete',
    run: askToDeleteSession,
  }),
  UNDO,
];
