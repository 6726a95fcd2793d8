import { onOne } from '../../actions/marks.ts';
import { askForCheckpoint } from '../../dialogs/checkpoint/index.ts';
import { askToRewind, REWIND } from '../../dialogs/rewind/index.tsx';
import type { Action } from '../../keymap/action.ts';
import { worktreeRows } from '../../store/task-rows.ts';

export const TURN_ACTIONS: Action[] = [
  onOne(worktreeRows, { ...REWIND, run: (store, row) => askToRewind(store, row) }),
  onOne(worktreeRows, {
    name: 'checkpoint',
    keys: ['C'],
    help: 'Take a checkpoint to rewind to',
    needs: 'worktrees.checkpoint',
    run: askForCheckpoint,
  }),
];
