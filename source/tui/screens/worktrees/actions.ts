import type { WorktreeRecord } from '../../../model/worktree.ts';
import { openIn } from '../../actions/hand-over.ts';
import { markAction, onMarked, onOne } from '../../actions/marks.ts';
import { CLEAN_UP, GO_TO_OWNER, UNDO } from '../../actions/shared.ts';
import type { Task } from '../../data/tasks.ts';
import { askToAdopt } from '../../dialogs/adopt/index.ts';
import { askToCreate } from '../../dialogs/create/index.ts';
import { askToDeleteSession } from '../../dialogs/delete-session/index.ts';
import { previewMerge } from '../../dialogs/merge/index.tsx';
import { PULL_REQUEST } from '../../dialogs/pull-request/action.ts';
import { askToRemove } from '../../dialogs/remove/index.tsx';
import type { Action } from '../../keymap/action.ts';
import type { Store } from '../../store/store.ts';
import { sessionRows, taskRows, worktreeRows } from '../../store/task-rows.ts';
import { openReview } from '../review/load.ts';
import { AGENT_ACTIONS, TALKING } from './agent-actions.ts';
import { BRANCH_ACTIONS } from './branch-actions.ts';
import { READY_ACTIONS } from './ready-actions.ts';
import { tabsOf } from './tabs/index.ts';
import { TURN_ACTIONS } from './turn-actions.ts';

export const WORKTREE_ACTIONS: Action[] = [
  {
    name: 'new',
    keys: ['n'],
    label: 'new',
    help: 'New task',
    needs: 'worktrees.create',
    run: askToCreate,
  },
  ...TALKING,
  onOne(worktreeRows, PULL_REQUEST),
  onOne(worktreeRows, {
    name: 'review',
    keys: ['r'],
    label: 'review',
    help: 'Review its work',
    needs: 'review.diff',
    run: (store, row) => openReview(store, row),
  }),
  onOne(worktreeRows, {
    name: 'merge',
    keys: ['m'],
    label: 'merge',
    help: 'Merge it, after a dry run',
    needs: 'worktrees.merge',
    run: previewMerge,
  }),
  removeAction(),
  UNDO,
  ...AGENT_ACTIONS,
  ...TURN_ACTIONS,
  ...BRANCH_ACTIONS,
  ...READY_ACTIONS,
  taskRows.action({
    name: 'next-tab',
    keys: ['tab'],
    label: 'detail',
    help: 'Next tab of the detail',
    run: (store, task) => turnTab(store, task, 1),
  }),
  taskRows.action({
    name: 'previous-tab',
    keys: ['shift-tab'],
    help: 'Previous tab',
    run: (store, task) => turnTab(store, task, -1),
  }),
  {
    name: 'group',
    keys: ['v'],
    help: 'Group by repository, or by owner again',
    run({ view }) {
      view.groupBy = view.groupBy === 'owner' ? 'repository' : 'owner';
    },
  },
  onOne(worktreeRows, {
    name: 'editor',
    keys: ['e'],
    label: 'editor',
    help: 'Open your editor in it',
    needs: 'worktrees.enter',
    run: (store, row) => openIn(store, row, 'editor'),
  }),
  markAction(worktreeRows),
  onOne(worktreeRows, GO_TO_OWNER),
  onMarked(worktreeRows, {
    name: 'copy-path',
    keys: ['y'],
    label: 'copy path',
    help: 'Copy its path, or those of the marked ones',
    run: copyPaths,
  }),
  CLEAN_UP,
  {
    name: 'adopt',
    keys: ['A'],
    help: 'Adopt a git worktree that Coppice does not manage',
    needs: 'worktrees.adopt',
    run: askToAdopt,
  },
];

/** A task with no worktree has only its conversation to remove. */
function removeAction(): Action {
  const remove = onMarked(worktreeRows, {
    name: 'remove',
    keys: ['d'],
    label: 'remove',
    help: 'Remove it or the marked ones, keeping a snapshot',
    needs: 'worktrees.remove',
    run: askToRemove,
  });
  const loneSession = (store: Store) =>
    store.view.marked.size === 0 && !worktreeRows.selected(store) ? sessionRows.selected(store) : undefined;
  return {
    ...remove,
    obstacle: (store) => (loneSession(store) ? undefined : remove.obstacle?.(store)),
    run(store) {
      const session = loneSession(store);
      return session ? askToDeleteSession(store, session) : remove.run(store);
    },
  };
}

function turnTab(store: Store, task: Task, by: number): void {
  const { titles, current = '' } = tabsOf(store, task);
  const next = (titles.indexOf(current) + by + titles.length) % titles.length;
  // Coming round to the first tab means the agent again, on the tasks that have one.
  store.view.tab = (next > 0 && titles[next]) || 'Agent';
}

function copyPaths({ terminal, messages }: Store, worktrees: WorktreeRecord[]): void {
  const paths = worktrees.map(({ path }) => path);
  terminal.copy(paths.join('\n'));
  messages.say(`Copied ${paths.length > 1 ? `${paths.length} paths` : paths[0]}`, 'done');
}
