import { sessionRows, taskRows } from '../../store/task-rows.ts';
import type { Screen } from '../screen.ts';
import { WORKTREE_ACTIONS } from './actions.ts';
import { Worktrees } from './worktrees.tsx';

export const worktreesScreen: Screen = {
  title: 'Worktrees',
  Component: Worktrees,
  actions: WORKTREE_ACTIONS,
  move: taskRows.move,
  selectedSession: sessionRows.selected,
};
