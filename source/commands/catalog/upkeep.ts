import { type Command, from } from '../command.ts';

const log = from(() => import('../log.ts'));
const doctor = from(() => import('../doctor.ts'));

export const UPKEEP: Command[] = [
  {
    name: 'log',
    flags: ['follow'],
    summary: 'Print the event log',
    example: 'coppice log --follow',
    load: log('log'),
  },
  {
    name: 'doctor',
    flags: ['fix'],
    summary: 'Check the installation, and that registry, disk and git agree',
    example: 'coppice doctor --fix',
    load: doctor('doctor'),
  },
];
