import { type Command, from } from '../command.ts';

const screen = from(() => import('../ui.ts'));

export const SCREEN: Command[] = [
  {
    name: '',
    summary: 'Open the full-screen UI; a plain list when not a terminal',
    example: 'coppice',
    gateway: 'if-running',
    load: screen('ui'),
  },
];
