import { activityScreen } from './activity/index.ts';
import { boardScreen } from './board/index.ts';
import { reviewScreen } from './review/index.ts';
import type { Screen } from './screen.ts';
import { snapshotsScreen } from './snapshots/index.ts';
import { worktreesScreen } from './worktrees/index.ts';

/** In the order of their numbers. */
export const SCREENS: Screen[] = [
  worktreesScreen,
  snapshotsScreen,
  boardScreen,
  activityScreen,
  reviewScreen,
];
