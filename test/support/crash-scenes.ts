import { expect } from 'vitest';
import { expectSettled } from './crash.ts';
import { picture } from './picture.ts';

/** Work for each of the places where a snapshot keeps something. */
const WORK = `echo committed >>a.txt; git commit -qam work; git branch -q --set-upstream-to main
echo staged >b.txt; git add b.txt; echo unstaged >b.txt
echo new >new.txt; chmod 600 new.txt
mkdir notes; echo idea >notes/idea; echo edited >.env`;

/** Fills a worktree with work, and returns it with its picture. */
export function withWork(world, worktree) {
  world.sh(WORK, worktree.path);
  return { ...worktree, before: picture(world, worktree.path) };
}

export function includeEnv(world) {
  world.sh('echo .env >.worktreeinclude; echo secret >.env; git add .; git commit -qm include');
}

/** Expects the worktree to be whole or restorable, and as it was. Returns which. */
export async function expectWholeOrRestorable(world, { id, before }, options = {}) {
  const record = (await expectSettled(world, options)).find((other) => other.id === id);
  const { path, branch } = record.removedAt ? await world.call('worktrees.restore', { id }) : record;
  const git = before.git.map((line) => line.replaceAll('openclaw/task', branch));
  expect(picture(world, path)).toEqual({ ...before, git });
  return record.removedAt ? 'restorable' : 'whole';
}
