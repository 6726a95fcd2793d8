import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { World } from '../support/world.ts';

// On macOS each sync empties the drive's whole cache. docs/platforms.md gives these counts.

test('each operation syncs only what a power cut must not lose, however many files there are', async () => {
  const world = new World();
  const sync = vi.spyOn(fs, 'fsyncSync');
  onTestFinished(() => sync.mockRestore());
  const counts = {};
  const counted = async (name, method, params) => {
    sync.mockClear();
    const result = await world.call(method, params);
    counts[name] = sync.mock.calls.length;
    return result;
  };
  const { id, path } = await counted('create', 'worktrees.create', { repoRoot: world.repo, name: 'task' });
  world.sh(
    `echo work >b.txt; git commit -qam work; mkdir notes
    for n in 1 2 3 4 5 6 7 8; do echo $n >new$n; echo $n >$n.log; echo $n >notes/$n; done`,
    path,
  );
  await counted('list', 'worktrees.status');
  await counted('remove', 'worktrees.remove', { id });
  await counted('restore', 'worktrees.restore', { id });
  world.sh('git add -A; git commit -qm more', path);
  await counted('merge', 'worktrees.merge', { id, keep: true });
  await counted('undo', 'worktrees.undo', { id });
  await world.call('worktrees.remove', { id });
  await counted('purge', 'worktrees.purge', { id });
  await counted('gc', 'worktrees.gc');
  await counted('doctor', 'state.doctor');
  expect(counts).toEqual({
    create: 4,
    list: 0,
    remove: 7,
    restore: 15,
    merge: 4,
    undo: 4,
    purge: 4,
    gc: 0,
    doctor: 0,
  });
});
