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
    name: 'start',
    args: ['ID', 'NAME'],
    summary: "Start one of .coppice.toml's commands in a worktree, in a terminal of that name",
    example: 'coppice start fix-login dev',
    load: from(() => import('../start.ts'))('start'),
  },
  {
    name: 'stop',
    args: ['ID', '[NAME]'],
    summary: "End one of a worktree's commands, or all; never its agent",
    example: 'coppice stop fix-login dev',
    load: from(() => import('../start.ts'))('stop'),
  },
  {
    name: 'trust',
    args: ['[REPO]'],
    summary: "Show a repository's scripts and commands, and agree to them as they are",
    example: 'coppice trust',
    load: from(() => import('../trust.ts'))('trust'),
  },
];
