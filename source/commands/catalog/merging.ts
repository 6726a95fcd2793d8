import { type Command, from } from '../command.ts';

const merge = from(() => import('../merge.ts'));

export const MERGING: Command[] = [
  {
    name: 'merge',
    args: ['ID'],
    flags: ['into', 'squash', 'rebase', 'message', 'commit', 'dry-run', 'keep', 'no-check'],
    summary: 'Land a worktree on its target, whole or not at all',
    example: 'coppice merge fix-login --squash',
    load: merge('merge'),
  },
  {
    name: 'conflicts',
    args: ['[REPO]'],
    summary: 'Predict merge conflicts, uncommitted edits included',
    example: 'coppice conflicts',
    load: merge('conflicts'),
  },
  {
    name: 'undo',
    args: ['[ID]'],
    summary: 'Reverse a merge, removal, rewind or other act; by default the last one here',
    example: 'coppice undo',
    load: merge('undo'),
  },
];
