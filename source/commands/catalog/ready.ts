import { type Command, from } from '../command.ts';

export const READY: Command[] = [
  {
    name: 'trust',
    args: ['[REPO]'],
    summary: "Show a repository's scripts and commands, and agree to them as they are",
    example: 'coppice trust',
    load: from(() => import('../trust.ts'))('trust'),
  },
];
