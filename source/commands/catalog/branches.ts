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
    name: 'sync',
    args: ['ID'],
    flags: ['rebase', 'merge'],
    summary: 'Fetch, and bring a worktree up to its target',
    example: 'coppice sync fix-login',
    load: branches('sync'),
  },
  {
    name: 'apply',
    args: ['ID'],
    summary: "Put a worktree's work in the source checkout, uncommitted",
    example: 'coppice apply fix-login',
    load: branches('apply'),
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
