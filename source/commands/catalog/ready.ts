import { type Command, from } from '../command.ts';

export const READY: Command[] = [
  {
    name: 'init',
    args: ['[REPO]'],
    flags: ['dry-run'],
    summary: "Write the files that make a repository's worktrees ready to run",
    example: 'coppice init --dry-run',
    load: from(() => import('../init.ts'))('init'),
  },
  {
    name: 'exec',
    args: ['ID'],
    takesCommand: true,
    summary: 'Run a command in a worktree, as if you were there',
    example: 'coppice exec fix-login -- npm test',
    load: from(() => import('../exec.ts'))('exec'),
  },
  {
    name: 'trust',
    args: ['[REPO]'],
    summary: "Show a repository's scripts and commands, and agree to them as they are",
    example: 'coppice trust',
    load: from(() => import('../trust.ts'))('trust'),
  },
];
