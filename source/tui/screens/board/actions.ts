import { dispatch, moveCard } from '../../actions/cards.ts';
import { showSession } from '../../actions/jump.ts';
import { answerItsSession, goToWorktree, mergeItsWorktree, UNDO } from '../../actions/shared.ts';
import { askForCard } from '../../dialogs/card/index.ts';
import { askToDeleteCard } from '../../dialogs/delete-card/index.ts';
import { askToStop } from '../../dialogs/stop/index.ts';
import type { Action } from '../../keymap/action.ts';
import { cardRows } from './rows.ts';

export const CARD_ACTIONS: Action[] = [
  {
    name: 'add-card',
    keys: ['n'],
    label: 'add',
    help: 'Add a card',
    needs: 'workboard.cards.create',
    obstacle: ({ lists }) => lists.obstacle('cards'),
    run: (store) => askForCard(store),
  },
  {
    name: 'dispatch',
    keys: ['D'],
    label: 'dispatch',
    help: 'Dispatch the ready cards',
    needs: 'workboard.cards.dispatch',
    obstacle: ({ lists }) => lists.obstacle('cards'),
    run: dispatch,
  },
  cardRows.action({
    name: 'move-card-left',
    keys: ['<', 'H'],
    label: 'left',
    help: 'Move it a column left',
    needs: 'workboard.cards.move',
    run: (store, row) => moveCard(store, row, -1),
  }),
  cardRows.action({
    name: 'move-card-right',
    keys: ['>', 'L'],
    label: 'right',
    help: 'Move it a column right',
    needs: 'workboard.cards.move',
    run: (store, row) => moveCard(store, row, 1),
  }),
  cardRows.action(mergeItsWorktree(({ worktreeId }) => worktreeId)),
  cardRows.action({
    name: 'edit-card',
    keys: ['e'],
    label: 'edit',
    help: 'Edit it',
    needs: 'workboard.cards.update',
    run: askForCard,
  }),
  cardRows.action(goToWorktree(({ worktreeId }) => worktreeId)),
  cardRows.action({
    name: 'go-to-session',
    keys: ['enter'],
    label: 'output',
    help: 'Go to its session and output',
    run: (store, row) => showSession(store, row.sessionKey),
  }),
  cardRows.action(
    answerItsSession(({ sessionKey }, { sessions }) => sessions.find(({ key }) => key === sessionKey)),
  ),
  cardRows.action({
    name: 'stop',
    keys: ['x'],
    label: 'stop',
    help: 'Stop its run, keeping the work',
    needs: 'sessions.stop',
    obstacle: ({ status, sessionKey }) =>
      status === 'running' && sessionKey ? undefined : 'It is not running.',
    run: (store, { sessionKey = '', title }) => askToStop(store, sessionKey, `"${title}"`),
  }),
  cardRows.action({
    name: 'delete-card',
    keys: ['d'],
    label: 'delete',
    help: 'Delete it',
    needs: 'workboard.cards.delete',
    run: askToDeleteCard,
  }),
  UNDO,
];
