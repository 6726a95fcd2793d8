import { askToApply, sync } from '../../actions/branches.ts';
import { onOne } from '../../actions/marks.ts';
import { askToOpen } from '../../dialogs/open/index.ts';
import { askToPush } from '../../dialogs/push/index.ts';
import type { Action } from '../../keymap/action.ts';
import { worktreeRows } from '../../store/task-rows.ts';

export const BRANCH_ACTIONS: Action[] = [
  onOne(worktreeRows, {
    name: 'sync',
    keys: ['U'],
    label: 'sync',
    help: 'Fetch, and bring it up to its target',
    needs: 'worktrees.sync',
    run: (store, worktree) => sync(store, worktree),
  }),
  ...(['rebase', 'merge'] as const).map((by) =>
    onOne(worktreeRows, {
      name: `sync-by-${by}`,
      keys: [],
      help: `Sync it by ${by}, whether or not it was pushed`,
      needs: 'worktrees.sync',
      run: (store, worktree) => sync(store, worktree, by),
    }),
  ),
  onOne(worktreeRows, {
    name: 'push',
    keys: ['>'],
    label: 'push',
    help: 'Push its branch',
    needs: 'worktrees.push',
    run: askToPush,
  }),
  onOne(worktreeRows, {
    name: 'apply',
    keys: ['<'],
    help: 'Apply its work to your checkout, uncommitted',
    needs: 'worktrees.apply',
    run: askToApply,
  }),
  {
    name: 'open-branch',
    keys: ['O'],
    help: 'Open an existing branch or a pull request',
    needs: 'worktrees.open',
    run: askToOpen,
  },
];
