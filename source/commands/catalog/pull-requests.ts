import { type Command, from } from '../command.ts';

const pulls = from(() => import('../pull-requests.ts'));

export const PULL_REQUESTS: Command[] = [
  {
    name: 'pr create',
    args: ['ID'],
    flags: ['draft', 'title', 'body', 'into', 'commit'],
    summary: 'Push, and open a pull request unless one is open',
    example: 'coppice pr create fix-login --draft',
    load: pulls('create'),
  },
  {
    name: 'pr status',
    args: ['[ID]'],
    flags: ['repo'],
    summary: 'Show pull requests, with their checks and reviews',
    example: 'coppice pr status',
    load: pulls('status'),
  },
  {
    name: 'pr fix',
    args: ['ID'],
    summary: "Send failed checks' logs and unresolved comments to the agent",
    example: 'coppice pr fix fix-login',
    gateway: 'if-running',
    asking: { atTerminal: 'caller', otherwise: 'ui' },
    load: pulls('fix'),
  },
  {
    name: 'pr ready',
    args: ['ID'],
    summary: 'Mark a draft as ready for review',
    example: 'coppice pr ready fix-login',
    load: pulls('ready'),
  },
  {
    name: 'pr merge',
    args: ['ID'],
    flags: ['squash', 'rebase', 'head'],
    summary: "Merge the pull request, if it is at the worktree's own commit",
    example: 'coppice pr merge fix-login --squash',
    load: pulls('merge'),
  },
];
