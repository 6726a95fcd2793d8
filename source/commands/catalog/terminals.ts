import { type Command, from } from '../command.ts';

const terminals = from(() => import('../attach.ts'));

export const TERMINALS: Command[] = [
  {
    name: 'attach',
    args: ['ID'],
    flags: ['terminal'],
    summary: "Use a task's agent, or another of its terminals, until ctrl-q",
    example: 'coppice attach fix-login-redirect',
    gateway: 'always',
    asking: { atTerminal: 'always', otherwise: 'always' },
    load: terminals('attach'),
  },
  {
    name: 'screen',
    args: ['ID'],
    flags: ['terminal'],
    summary: "Print what a task's terminal shows, as plain text",
    example: 'coppice screen fix-login-redirect',
    load: terminals('screen'),
  },
];
