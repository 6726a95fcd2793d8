import { type Command, from } from '../command.ts';

const inspect = from(() => import('../inspect.ts'));
const lifecycle = from(() => import('../lifecycle.ts'));

export const WORKTREES: Command[] = [
  {
    name: 'list',
    flags: ['repo', 'owner', 'status'],
    summary: 'List worktrees and snapshots, newest first',
    example: 'coppice list --status',
    gateway: 'for-status',
    load: inspect('list'),
  },
  {
    name: 'create',
    args: ['[REPO]'],
    flags: ['name', 'base-ref', 'branch', 'take-changes'],
    summary: 'Make a worktree on a new branch, ready to run',
    example: 'coppice create --name fix-login',
    load: lifecycle('create'),
  },
  {
    name: 'show',
    args: ['ID'],
    summary: 'Show all that is known about a worktree or snapshot',
    example: 'coppice show fix-login',
    load: inspect('show'),
  },
  {
    name: 'path',
    args: ['ID'],
    summary: "Print a worktree's folder, or with - the source checkout's",
    example: 'cd "$(coppice path fix-login)"',
    load: inspect('path'),
  },
  {
    name: 'branches',
    args: ['[REPO]'],
    summary: 'List the branches that can be a base, without fetching',
    example: 'coppice branches',
    load: inspect('branches'),
  },
  {
    name: 'remove',
    args: ['ID'],
    flags: ['force', 'if-lossless'],
    summary: 'Snapshot a worktree, then remove it and its branch',
    example: 'coppice remove fix-login',
    load: lifecycle('remove'),
  },
  {
    name: 'restore',
    args: ['ID'],
    flags: ['name'],
    summary: 'Bring a removed worktree back exactly as it was',
    example: 'coppice restore fix-login',
    load: lifecycle('restore'),
  },
  {
    name: 'purge',
    args: ['ID'],
    summary: 'Drop a snapshot now, for good',
    example: 'coppice purge fix-login',
    load: lifecycle('purge'),
  },
  {
    name: 'gc',
    flags: ['dry-run'],
    summary: 'Remove idle session and card worktrees, expired snapshots and leftovers',
    example: 'coppice gc --dry-run',
    load: lifecycle('gc'),
  },
  {
    name: 'adopt',
    args: ['PATH'],
    flags: ['name'],
    summary: 'Take over an existing git worktree where it is',
    example: 'coppice adopt ../shop-hotfix',
    load: lifecycle('adopt'),
  },
  {
    name: 'warm',
    args: ['[REPO]'],
    flags: ['off', 'refill'],
    summary: 'Keep a spare checkout, so that create is nearly instant',
    example: 'coppice warm',
    load: lifecycle('warm'),
  },
];
