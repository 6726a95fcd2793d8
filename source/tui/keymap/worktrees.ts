import type { WorktreeRecord } from '../../model/worktree.ts';
import { askToAdopt } from '../actions/adopt.ts';
import { previewCleanup } from '../actions/clean-up.ts';
import { askToCreate } from '../actions/create.ts';
import { showOwner } from '../actions/jump.ts';
import { previewMerge } from '../actions/merge.ts';
import { askToRemove } from '../actions/remove.ts';
import { askToPurge, renameForm, restore } from '../actions/restore.ts';
import { askForPermission, obstacleToAnswer } from '../actions/sessions.ts';
import { obstacleToUndo, undo } from '../actions/undo.ts';
import { visit, visitWithAgent } from '../actions/visit.ts';
import {
  markedOr,
  obstacleToMany,
  obstacleToOne,
  selectedSnapshot,
  selectedWorktree,
} from '../state/rows.ts';
import { TABS } from '../state/view.ts';
import type { Ui } from '../ui.ts';
import { type Binding, onRow } from './binding.ts';
import { move } from './moving.ts';

const onWorktree = onRow('worktree', selectedWorktree);
const onSnapshot = onRow('snapshot', selectedSnapshot);

const MARK = { keys: ['space'], label: 'mark', help: 'Mark or unmark, to act on several', run: toggleMark };
const OWNER = {
  keys: ['o'],
  label: 'owner',
  help: 'Go to the session or card that owns it',
  obstacle: obstacleToOne,
  run: showOwner,
};
const CLEAN_UP: Binding = {
  keys: ['c'],
  label: 'clean up',
  help: 'Show what cleanup would do, then do it',
  needs: 'worktrees.gc',
  run: previewCleanup,
};

export const UNDO: Binding = {
  keys: ['u'],
  label: 'undo',
  help: "Undo this UI's last removal or merge",
  needs: 'worktrees.restore',
  obstacle: obstacleToUndo,
  run: undo,
};

export const WORKTREES: Binding[] = [
  {
    keys: ['n'],
    label: 'new',
    help: 'New worktree, or a session with an agent',
    needs: 'worktrees.create',
    run: askToCreate,
  },
  onWorktree({
    keys: ['enter'],
    label: 'shell',
    help: 'Open a shell in it',
    needs: 'worktrees.enter',
    obstacle: obstacleToOne,
    run: (ui, row) => visit(ui, row, 'shell'),
  }),
  onWorktree({
    keys: ['a'],
    label: 'agent',
    help: 'Open its agent in it, interactively',
    needs: 'worktrees.enter',
    obstacle: obstacleToOne,
    run: visitWithAgent,
  }),
  onWorktree({
    keys: ['m'],
    label: 'merge',
    help: 'Merge it, after a dry run',
    needs: 'worktrees.merge',
    obstacle: obstacleToOne,
    run: previewMerge,
  }),
  onWorktree({
    keys: ['d'],
    label: 'remove',
    help: 'Remove it or the marked ones, keeping a snapshot',
    needs: 'worktrees.remove',
    obstacle: obstacleToMany,
    run: (ui, row) => askToRemove(ui, markedOr(ui, row)),
  }),
  UNDO,
  {
    keys: ['tab'],
    label: 'detail',
    help: 'Next detail: Diff, Commits, Output, Info',
    run: (ui) => turnTab(ui, 1),
  },
  { keys: ['shift-tab'], help: 'Previous detail', run: (ui) => turnTab(ui, -1) },
  onWorktree({
    keys: ['e'],
    label: 'editor',
    help: 'Open your editor in it',
    needs: 'worktrees.enter',
    obstacle: obstacleToOne,
    run: (ui, row) => visit(ui, row, 'editor'),
  }),
  onWorktree({
    keys: ['P'],
    help: 'Answer its permission request',
    needs: 'sessions.answer',
    obstacle: (row, ui) => obstacleToOne(row, ui) ?? obstacleToAnswer(ui.lists.sessionIn(row.id)),
    run: (ui, row) => askForPermission(ui, ui.lists.sessionIn(row.id)),
  }),
  onWorktree(MARK),
  onWorktree(OWNER),
  onWorktree({
    keys: ['y'],
    label: 'copy path',
    help: 'Copy its path, or those of the marked ones',
    obstacle: obstacleToMany,
    run: copyPaths,
  }),
  CLEAN_UP,
  {
    keys: ['A'],
    help: 'Adopt a git worktree that Coppice does not manage',
    needs: 'worktrees.adopt',
    run: askToAdopt,
  },
];

export const SNAPSHOTS: Binding[] = [
  onSnapshot({
    keys: ['enter'],
    label: 'restore',
    help: 'Restore it or the marked ones',
    needs: 'worktrees.restore',
    obstacle: obstacleToMany,
    run: (ui, row) => restore(ui, markedOr(ui, row)),
  }),
  onSnapshot({
    keys: ['r'],
    label: 'restore as',
    help: 'Restore it under another name',
    needs: 'worktrees.restore',
    obstacle: (row, ui) =>
      ui.client.obstacle('worktrees.status')
        ? 'This gateway restores under the old name only.'
        : obstacleToOne(row, ui),
    run: (ui, row) => ui.dialogs.open(renameForm(ui, row)),
  }),
  onSnapshot({
    keys: ['d'],
    label: 'purge',
    help: 'Drop it or the marked ones for good',
    needs: 'worktrees.purge',
    obstacle: obstacleToMany,
    run: (ui, row) => askToPurge(ui, markedOr(ui, row)),
  }),
  onSnapshot(MARK),
  onSnapshot(OWNER),
  UNDO,
  CLEAN_UP,
];

function turnTab({ view }: Ui, by: number): void {
  view.tab = TABS.at((TABS.indexOf(view.tab) + by) % TABS.length) ?? view.tab;
}

function toggleMark(ui: Ui, { id }: WorktreeRecord): void {
  if (!ui.view.marked.delete(id)) ui.view.marked.add(id);
  move(ui, () => 1);
}

function copyPaths(ui: Ui, selected: WorktreeRecord): void {
  const paths = markedOr(ui, selected).map(({ path }) => path);
  ui.terminal.copy(paths.join('\n'));
  ui.say(`Copied ${paths.length > 1 ? `${paths.length} paths` : paths[0]}`, 'done');
}
