import { type Command, from } from '../command.ts';

const health = from(() => import('../health.ts'));

export const UPKEEP: Command[] = [
  {
    name: 'log',
    flags: ['follow'],
    summary: 'Print the event log',
    example: 'coppice log --follow',
    load: health('log'),
  },
  {
    name: 'doctor',
    flags: ['fix'],
    summary: 'Check the installation, and that registry, disk and git agree',
    example: 'coppice doctor --fix',
    load: health('doctor'),
  },
];
