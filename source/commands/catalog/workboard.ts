import { type Command, from } from '../command.ts';

const cards = from(() => import('../cards.ts'));

export const WORKBOARD: Command[] = [
  {
    name: 'card add',
    args: ['TITLE'],
    flags: ['prompt', 'repo', 'branch', 'agent', 'priority', 'after', 'permissions'],
    summary: 'Add a card that is ready to dispatch',
    example: 'coppice card add "Add the client" --after 3f9a12c4',
    gateway: 'if-running',
    load: cards('add'),
  },
  {
    name: 'card list',
    summary: 'List cards',
    example: 'coppice card list',
    gateway: 'if-running',
    load: cards('list'),
  },
  {
    name: 'card move',
    args: ['CARD', 'STATUS'],
    summary: 'Make a card todo, ready, review, blocked or done',
    example: 'coppice card move 3f9a12c4 ready',
    gateway: 'if-running',
    load: cards('move'),
  },
  {
    name: 'card delete',
    args: ['CARD'],
    summary: 'Delete a card, and its worktree if that is lossless',
    example: 'coppice card delete 3f9a12c4',
    gateway: 'if-running',
    load: cards('remove'),
  },
  {
    name: 'card dispatch',
    flags: ['wait'],
    summary: 'Start the ready cards, by priority and dependency',
    example: 'coppice card dispatch --wait',
    gateway: 'if-running',
    asking: { atTerminal: 'caller', otherwise: 'ui' },
    load: cards('dispatch'),
  },
];
