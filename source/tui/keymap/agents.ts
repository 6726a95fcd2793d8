import { isLive } from '../../model/entry.ts';
import { askForCard, askToDeleteCard, dispatch, moveCard } from '../actions/cards.ts';
import { askToCreate } from '../actions/create.ts';
import { showSession, showWorktree } from '../actions/jump.ts';
import { previewMerge } from '../actions/merge.ts';
import {
  askForPermission,
  askForReply,
  askToDeleteSession,
  askToStop,
  obstacleToAnswer,
} from '../actions/sessions.ts';
import { isBusy, selectedCard, selectedSession, sessionName } from '../state/rows.ts';
import type { Ui } from '../ui.ts';
import { type Binding, onRow } from './binding.ts';
import { UNDO } from './worktrees.ts';

const onSession = onRow('session', selectedSession);
const onCard = onRow('card', selectedCard);

const MERGE = {
  keys: ['m'],
  label: 'merge',
  help: 'Merge its worktree, after a dry run',
  needs: 'worktrees.merge' as const,
};

export const SESSIONS: Binding[] = [
  {
    keys: ['n'],
    label: 'new',
    help: 'New session',
    needs: 'sessions.create',
    obstacle: ({ lists }) => lists.obstacle('sessions'),
    run: askToCreate,
  },
  onSession({
    keys: ['i'],
    label: 'reply',
    help: 'Reply: send the next turn',
    needs: 'sessions.send',
    run: askForReply,
  }),
  onSession({
    keys: ['enter', 'P'],
    label: 'answer',
    help: 'Answer its permission request',
    needs: 'sessions.answer',
    obstacle: ({ permission }) =>
      permission ? undefined : 'It is not asking for permission. Press i to reply.',
    run: askForPermission,
  }),
  onSession({
    keys: ['x'],
    label: 'stop',
    help: 'Stop its turn, keeping the work',
    needs: 'sessions.stop',
    obstacle: (row) => (isBusy(row) ? undefined : 'It is not running.'),
    run: (ui, row) => askToStop(ui, row.key, sessionName(row)),
  }),
  onSession({
    keys: ['o'],
    label: 'worktree',
    help: 'Go to its worktree',
    run: (ui, row) => showWorktree(ui, row.worktree?.id),
  }),
  onSession({ ...MERGE, run: (ui, row) => mergeById(ui, row.worktree?.id) }),
  onSession({
    keys: ['d'],
    label: 'delete',
    help: 'Delete the session',
    needs: 'sessions.delete',
    run: askToDeleteSession,
  }),
  UNDO,
];

export const BOARD: Binding[] = [
  {
    keys: ['n'],
    label: 'add',
    help: 'Add a card',
    needs: 'workboard.cards.create',
    obstacle: ({ lists }) => lists.obstacle('cards'),
    run: (ui) => askForCard(ui),
  },
  {
    keys: ['D'],
    label: 'dispatch',
    help: 'Dispatch the ready cards',
    needs: 'workboard.cards.dispatch',
    obstacle: ({ lists }) => lists.obstacle('cards'),
    run: dispatch,
  },
  onCard({
    keys: ['<', 'H'],
    label: 'left',
    help: 'Move it a column left',
    needs: 'workboard.cards.move',
    run: (ui, row) => moveCard(ui, row, -1),
  }),
  onCard({
    keys: ['>', 'L'],
    label: 'right',
    help: 'Move it a column right',
    needs: 'workboard.cards.move',
    run: (ui, row) => moveCard(ui, row, 1),
  }),
  onCard({ ...MERGE, run: (ui, row) => mergeById(ui, row.worktreeId) }),
  onCard({ keys: ['e'], label: 'edit', help: 'Edit it', needs: 'workboard.cards.update', run: askForCard }),
  onCard({
    keys: ['o'],
    label: 'worktree',
    help: 'Go to its worktree',
    run: (ui, row) => showWorktree(ui, row.worktreeId),
  }),
  onCard({
    keys: ['enter'],
    label: 'output',
    help: 'Go to its session and output',
    run: (ui, row) => showSession(ui, row.sessionKey),
  }),
  onCard({
    keys: ['P'],
    help: 'Answer its permission request',
    needs: 'sessions.answer',
    obstacle: ({ sessionKey }, { lists }) =>
      obstacleToAnswer(lists.sessions.find(({ key }) => key === sessionKey)),
    run: (ui, { sessionKey }) =>
      askForPermission(
        ui,
        ui.lists.sessions.find(({ key }) => key === sessionKey),
      ),
  }),
  onCard({
    keys: ['x'],
    label: 'stop',
    help: 'Stop its run, keeping the work',
    needs: 'sessions.stop',
    obstacle: ({ status, sessionKey }) =>
      status === 'running' && sessionKey ? undefined : 'It is not running.',
    run: (ui, { sessionKey = '', title }) => askToStop(ui, sessionKey, `"${title}"`),
  }),
  onCard({
    keys: ['d'],
    label: 'delete',
    help: 'Delete it',
    needs: 'workboard.cards.delete',
    run: askToDeleteCard,
  }),
  UNDO,
];

function mergeById(ui: Ui, id: string | undefined): void {
  const worktree = ui.lists.worktrees.find((row) => row.id === id);
  if (worktree && isLive(worktree)) previewMerge(ui, worktree);
  else
    ui.say(worktree ? 'Its worktree has been removed. Press o to see the snapshot.' : 'It has no worktree.');
}
