import { markAction, onMarked, onOne } from '../../actions/marks.ts';
import { restore } from '../../actions/restore.ts';
import { CLEAN_UP, GO_TO_OWNER, UNDO } from '../../actions/shared.ts';
import { askToPurge } from '../../dialogs/purge/index.ts';
import { renameForm } from '../../dialogs/restore/index.ts';
import { snapshotRows } from '../../store/worktree-rows.ts';
import type { Screen } from '../screen.ts';
import { Snapshots } from './snapshots.tsx';

export const snapshotsScreen: Screen = {
  title: 'Snapshots',
  Component: Snapshots,
  move: snapshotRows.move,
  actions: [
    onMarked(snapshotRows, {
      name: 'restore',
      keys: ['enter'],
      label: 'restore',
      help: 'Restore it or the marked ones',
      needs: 'worktrees.restore',
      run: restore,
    }),
    onOne(snapshotRows, {
      name: 'restore-as',
      keys: ['r'],
      label: 'restore as',
      help: 'Restore it under another name',
      needs: 'worktrees.restore',
      obstacle: (_row, { client }) =>
        client.obstacle('worktrees.status') && 'This gateway restores under the old name only.',
      run: (store, row) => store.dialogs.open(renameForm(store, row)),
    }),
    onMarked(snapshotRows, {
      name: 'purge',
      keys: ['d'],
      label: 'purge',
      help: 'Drop it or the marked ones for good',
      needs: 'worktrees.purge',
      run: askToPurge,
    }),
    markAction(snapshotRows),
    onOne(snapshotRows, GO_TO_OWNER),
    UNDO,
    CLEAN_UP,
  ],
};
