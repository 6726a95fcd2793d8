import { type Command, from } from '../command.ts';

const branches = from(() => import('../branches.ts'));

export const BRANCHES: Command[] = [
  {
    name: 'open',
    args: ['[BRANCH]'],
    flags: ['pr', 'repo', 'name', 'trust'],
    summary: 'Give an existing branch or a pull request a worktree',
    example: 'coppice open feature/search',
    load: branches('open'),
  },
  {
    name: 'push',
    args: ['ID'],
    flags: ['commit'],
    summary: "Push a worktree's branch, never over someone else's commits",
    example: 'coppice push fix-login',
    load: branches('push'),
  },
];
