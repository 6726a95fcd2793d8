import { type Command, from } from '../command.ts';

const checkpoints = from(() => import('../checkpoints.ts'));

export const CHECKPOINTS: Command[] = [
  {
    name: 'turns',
    args: ['ID'],
    summary: "List a worktree's turns and checkpoints, with what each changed",
    example: 'coppice turns fix-login',
    load: checkpoints('turns'),
  },
  {
    name: 'checkpoint',
    args: ['ID'],
    flags: ['label'],
    summary: 'Record the files, index and branch, to rewind to later',
    example: 'coppice checkpoint fix-login --label "tests pass"',
    load: checkpoints('checkpoint'),
  },
  {
    name: 'rewind',
    args: ['ID'],
    flags: ['to', 'dry-run'],
    summary: 'Take back the last turn, or go to the end of any turn',
    example: 'coppice rewind fix-login --to 2',
    load: checkpoints('rewind'),
  },
];
