import { basename } from 'node:path';
import type { SessionRow } from '../../model/session.ts';

export const needsYou = ({ unseen, state }: SessionRow) =>
  state === 'waiting' || (unseen && state !== 'running');

export const isBusy = ({ state }: SessionRow) => state === 'running' || state === 'waiting';

export const hasFailed = ({ state }: SessionRow) => state === 'failed' || state === 'interrupted';

export const sessionName = ({ label, worktree, key }: SessionRow) =>
  label ?? (worktree ? basename(worktree.path) : key);
