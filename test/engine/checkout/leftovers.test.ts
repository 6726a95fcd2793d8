import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { picture } from '../../support/picture.ts';
import { worktreeWith } from '../snapshots/round-trip.ts';

async function removedThen(script) {
  const task = await worktreeWith({ work: 'echo edit >a.txt; echo .vite >src/.gitignore' });
  const before = picture(task.world, task.path);
  await task.world.call('worktrees.remove', { id: task.id });
  fs.mkdirSync(task.path);
  task.world.sh(script, task.path);
  return { ...task, before };
}

test("empty folders and a file manager's files are simply cleared", async () => {
  const { world, id, path, before } = await removedThen('mkdir -p a/b; touch .DS_Store a/.DS_Store');
  await world.call('worktrees.restore', { id });
  expect(picture(world, path)).toEqual(before);
  expect(fs.existsSync(join(world.state, 'rescued'))).toBe(false);
});

test("what the worktree's own rules ignore is kept, and the restore says where", async () => {
  const { world, id, path, before } = await removedThen(
    'mkdir -p src/.vite; echo 1 >src/.vite/x; echo mine >.env; touch .DS_Store',
  );
  await world.call('worktrees.restore', { id });
  expect(picture(world, path)).toEqual(before);
  const kept = /now in (.*), for/.exec(world.notices.join('\n'))?.[1];
  expect(world.sh('cat .env src/.vite/x', kept)).toBe('mine\n1');
});

test.each(['echo mine >a.txt', 'echo mine >.gitignore', 'git init -q', 'mkdir .vite; touch .vite/x a.log'])(
  'real files still block a restore, and stay: %s',
  async (script) => {
    const { world, id, path } = await removedThen(script);
    const there = world.sh('find . | sort', path);
    await expect(world.call('worktrees.restore', { id })).rejects.toMatchObject({ code: 'taken' });
    expect(world.sh('find . | sort', path)).toBe(there);
  },
);
