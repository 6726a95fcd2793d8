import { attach } from '../../actions/attach.ts';
import { openAgentIn, openIn } from '../../actions/hand-over.ts';
import { onOne } from '../../actions/marks.ts';
import { answerItsSession } from '../../actions/shared.ts';
import { isBusy, needsYou, sessionName } from '../../data/sessions.ts';
import type { Task } from '../../data/tasks.ts';
import { askToDeleteSession } from '../../dialogs/delete-session/index.ts';
import { askForPermission } from '../../dialogs/permission/index.tsx';
import { askToRename } from '../../dialogs/rename/index.ts';
import { askForReply } from '../../dialogs/reply/index.ts';
import { askToStop } from '../../dialogs/stop/index.ts';
import type { Action } from '../../keymap/action.ts';
import type { Store } from '../../store/store.ts';
import { sessionRows, taskRows, worktreeRows } from '../../store/task-rows.ts';

/** They come first in the footer. */
export const TALKING: Action[] = [
  onOne(taskRows, {
    name: 'open',
    keys: ['enter'],
    label: 'open',
    help: 'Attach to its agent or answer its request; with no agent, open a shell',
    run: open,
  }),
  onOne(sessionRows, {
    name: 'reply',
    keys: ['i'],
    label: 'reply',
    help: 'Reply to its agent without attaching',
    needs: 'sessions.send',
    run: askForReply,
  }),
  {
    name: 'next',
    keys: ['.'],
    label: 'next',
    help: 'Go to the next task that needs you',
    obstacle: ({ lists }) => (lists.sessions.some(needsYou) ? undefined : 'Nothing needs you.'),
    run: goToNext,
  },
];

export const AGENT_ACTIONS: Action[] = [
  onOne(worktreeRows, {
    name: 'shell',
    keys: ['t'],
    label: 'shell',
    help: 'Open a shell in it',
    needs: 'worktrees.enter',
    run: (store, row) => openIn(store, row, 'shell'),
  }),
  onOne(worktreeRows, {
    name: 'agent',
    keys: ['a'],
    label: 'agent',
    help: 'Open an agent in it',
    needs: 'worktrees.enter',
    run: openAgentIn,
  }),
  onOne(
    taskRows,
    answerItsSession(({ session }) => session),
  ),
  onOne(sessionRows, {
    name: 'stop',
    keys: ['x'],
    label: 'stop',
    help: 'Stop its agent, keeping the work',
    needs: 'sessions.stop',
    obstacle: (row) => (isBusy(row) || row.isOpen ? undefined : 'It is not running.'),
    run: (store, row) => askToStop(store, row.key, sessionName(row)),
  }),
  onOne(sessionRows, {
    name: 'rename',
    keys: ['N'],
    help: 'Rename it; the folder and branch keep their names',
    needs: 'sessions.rename',
    run: askToRename,
  }),
  onOne(sessionRows, {
    name: 'delete-session',
    keys: ['D'],
    help: 'Delete its conversation',
    needs: 'sessions.delete',
    run: askToDeleteSession,
  }),
];

function open(store: Store, { session, worktree }: Task): unknown {
  if (session?.permission) return askForPermission(store, session);
  if (!session) return worktree && openIn(store, worktree, 'shell');
  // A headless turn has no terminal, and reading about a removed worktree must not bring it back.
  const isOnlyToRead = (session.mode !== 'terminal' && isBusy(session)) || (session.worktree && !worktree);
  if (!isOnlyToRead && !store.client.obstacle('sessions.open')) return attach(store, session.key);
  store.view.tab = 'Agent';
  store.view.isZoomed = true;
  return undefined;
}

function goToNext(store: Store): void {
  const { view } = store;
  const wants = ({ session }: Task) => session !== undefined && needsYou(session);
  if (!taskRows.rows(store).some(wants)) view.filter.text = '';
  const rows = taskRows.rows(store);
  const selected = taskRows.selected(store);
  const after = selected ? rows.indexOf(selected) + 1 : 0;
  const next = [...rows.slice(after), ...rows.slice(0, after)].find(wants);
  if (next) view.cursor(taskRows.screen).select(next.id);
  view.tab = 'Agent';
}
