import { isLive } from '../../model/entry.ts';
import type { SessionRow } from '../../model/session.ts';
import type { WorktreeRecord } from '../../model/worktree.ts';
import type { Lists } from '../data/lists.ts';
import { previewCleanup } from '../dialogs/clean-up/index.tsx';
import { previewMerge } from '../dialogs/merge/index.tsx';
import { askForPermission } from '../dialogs/permission/index.tsx';
import type { Action } from '../keymap/action.ts';
import type { RowAction } from '../store/row-list.ts';
import { showOwner, showWorktree } from './jump.ts';
import { obstacleToUndo, undo } from './undo.ts';

// Actions that several screens have. Each has one name, and so one set of keys.

export const UNDO: Action = {
  name: 'undo',
  keys: ['u'],
  label: 'undo',
  help: "Undo this UI's last act, such as a removal or a merge",
  needs: 'worktrees.restore',
  obstacle: obstacleToUndo,
  run: undo,
};

export const CLEAN_UP: Action = {
  name: 'clean-up',
  keys: ['c'],
  label: 'clean up',
  help: 'Show what cleanup would do, then do it',
  needs: 'worktrees.gc',
  run: previewCleanup,
};

export const GO_TO_OWNER: RowAction<WorktreeRecord> = {
  name: 'go-to-owner',
  keys: ['o'],
  label: 'owner',
  help: 'Go to the session or card that owns it',
  run: showOwner,
};

export const goToWorktree = <Row>(worktreeId: (row: Row) => string | undefined): RowAction<Row> => ({
  name: 'go-to-worktree',
  keys: ['o'],
  label: 'worktree',
  help: 'Go to its worktree',
  run: (store, row) => showWorktree(store, worktreeId(row)),
});

export const mergeItsWorktree = <Row>(worktreeId: (row: Row) => string | undefined): RowAction<Row> => ({
  name: 'merge',
  keys: ['m'],
  label: 'merge',
  help: 'Merge its worktree, after a dry run',
  needs: 'worktrees.merge',
  run(store, row) {
    const worktree = store.lists.worktrees.find(({ id }) => id === worktreeId(row));
    if (!worktree) store.messages.say('It has no worktree.');
    else if (isLive(worktree)) previewMerge(store, worktree);
    else
      store.messages.say(
        `Its worktree has been removed. Press ${store.keymap.keyOf('go-to-worktree')} to see the snapshot.`,
      );
  },
});

export const answerItsSession = <Row>(
  sessionOf: (row: Row, lists: Lists) => SessionRow | undefined,
): RowAction<Row> => ({
  name: 'answer',
  keys: ['P'],
  help: 'Answer its permission request',
  needs: 'sessions.answer',
  obstacle: (row, { lists }) =>
    sessionOf(row, lists)?.permission ? undefined : 'It is not asking for permission.',
  run: (store, row) => askForPermission(store, sessionOf(row, store.lists)),
});
