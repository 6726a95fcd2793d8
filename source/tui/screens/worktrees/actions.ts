import type { WorktreeRecord } from '../../../model/worktree.ts';
import { openAgentIn, openIn } from '../../actions/hand-over.ts';
import { markAction, onMarked, onOne } from '../../actions/marks.ts';
import { answerItsSession, CLEAN_UP, GO_TO_OWNER, UNDO } from '../../actions/shared.ts';
import { askToAdopt } from '../../dialogs/adopt/index.ts';
import { askToCreate } from '../../dialogs/create/index.ts';
import { previewMerge } from '../../dialogs/merge/index.tsx';
import { askToRemove } from '../../dialogs/remove/index.tsx';
import type { Action } from '../../keymap/action.ts';
import type { Store } from '../../store/store.ts';
import { worktreeRows } from '../../store/worktree-rows.ts';
import { TABS } from './tabs/index.ts';

export const WORKTREE_ACTIONS: Action[] = [
  {
    name: 'new',
    keys: ['n'],
    label: 'new',
    help: 'New worktree, or a session with an agent',
    needs: 'worktrees.create',
    run: askToCreate,
  },
  onOne(worktreeRows, {
    name: 'shell',
    keys: ['enter'],
    label: 'shell',
    help: 'Open a shell in it',
    needs: 'worktrees.enter',
    run: (store, row) => openIn(store, row, 'shell'),
  }),
  onOne(worktreeRows, {
    name: 'agent',
    keys: ['a'],
    label: 'agent',
    help: 'Open its agent in it, interactively',
    needs: 'worktrees.enter',
    run: openAgentIn,
  }),
  onOne(worktreeRows, {
    name: 'merge',
    keys: ['m'],
    label: 'merge',
    help: 'Merge it, after a dry run',
    needs: 'worktrees.merge',
    run: previewMerge,
  }),
  onMarked(worktreeRows, {
    name: 'remove',
    keys: ['d'],
    label: 'remove',
    help: 'Remove it or the marked ones, keeping a snapshot',
    needs: 'worktrees.remove',
    run: askToRemove,
  }),
  UNDO,
  {
    name: 'next-tab',
    keys: ['tab'],
    label: 'detail',
    help: `Next detail: ${TABS.map(({ title }) => title).join(', ')}`,
    run: (store) => turnTab(store, 1),
  },
  { name: 'previous-tab', keys: ['shift-tab'], help: 'Previous detail', run: (store) => turnTab(store, -1) },
  onOne(worktreeRows, {
    name: 'editor',
    keys: ['e'],
    label: 'editor',
    help: 'Open your editor in it',
    needs: 'worktrees.enter',
    run: (store, row) => openIn(store, row, 'editor'),
  }),
  onOne(
    worktreeRows,
    answerItsSession(({ id }, lists) => lists.sessionIn(id)),
  ),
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

function turnTab({ view }: Store, by: number): void {
  const at = TABS.findIndex(({ title }) => title === view.tab);
  view.tab = TABS.at((at + by) % TABS.length)?.title ?? view.tab;
}

function copyPaths({ terminal, messages }: Store, worktrees: WorktreeRecord[]): void {
  const paths = worktrees.map(({ path }) => path);
  terminal.copy(paths.join('\n'));
  messages.say(`Copied ${paths.length > 1 ? `${paths.length} paths` : paths[0]}`, 'done');
}
