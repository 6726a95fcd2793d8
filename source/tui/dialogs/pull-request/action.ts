import type { WorktreeRecord } from '../../../model/worktree.ts';
import type { RowAction } from '../../store/row-list.ts';
import { openPullRequest } from './index.tsx';

export const PULL_REQUEST: RowAction<WorktreeRecord> = {
  name: 'pull-request',
  keys: ['p'],
  label: 'pull request',
  shortLabel: 'PR',
  help: 'Open a pull request, or see, fix and merge the one that it has',
  needs: 'pullRequests.status',
  run: openPullRequest,
};
