import { expect, test } from 'vitest';
import { committed } from '../../support/committed.ts';
import { World } from '../../support/world.ts';

const merge = (world, { id }, options = {}) => world.call('worktrees.merge', { id, ...options });

/** Two commits, so that their squash cannot have the id of either. */
const TWO_FILES = 'echo lib >lib; git add lib; git commit -qm lib; echo debug >debug';

test('a second squash does not conflict with the first', async () => {
  const world = new World();
  const task = await committed(world, 'task', 'echo four >>a.txt');
  await merge(world, task, { squash: true, keep: true });
  world.sh('echo five >>a.txt; git commit -qam five', task.path);
  expect((await world.call('worktrees.conflicts')).withTarget).toEqual([]);
  expect(await merge(world, task, { squash: true })).toMatchObject({ outcome: 'merged', removed: true });
  expect(world.sh('tail -2 a.txt; git rev-list --count main; git branch --list "openclaw/*"')).toBe(
    'four\nfive\n3',
  );
});

test.each([
  ['by Coppice', (world, lower) => merge(world, lower, { squash: true })],
  ['elsewhere', (world) => world.sh('git merge -q --squash openclaw/lower; git commit -qm squash')],
])('a worktree stacked on one that was squashed %s lands only its own work', async (_, squash) => {
  const world = new World();
  const lower = await committed(world, 'lower', 'echo four >>a.txt; git commit -qam four; echo x >x');
  const upper = await committed(world, 'upper', 'echo y >x', { baseRef: lower.branch });
  await squash(world, lower);
  expect(await merge(world, upper, { squash: true, into: 'main' })).toMatchObject({
    files: ['x'],
    removed: true,
  });
  expect(world.sh('tail -1 a.txt; cat x; git rev-list --count main')).toBe('four\ny\n3');
});

test.each(['kept', 'stacked'])('a %s worktree can take back part of the squash', async (kind) => {
  const world = new World();
  const lower = await committed(world, 'lower', TWO_FILES);
  const task = kind === 'kept' ? lower : await world.create('upper', { baseRef: lower.branch });
  await merge(world, lower, { squash: true, keep: true });
  world.sh('git rm -q debug; git commit -qm tidy', task.path);
  await expect(world.call('worktrees.remove', { id: task.id, ifLossless: true })).rejects.toThrow(
    'neither pushed',
  );
  expect(await merge(world, task, { squash: true, into: 'main' })).toMatchObject({
    files: ['debug'],
    removed: true,
  });
  expect(world.sh('git ls-files lib debug')).toBe('lib');
});

test('work stacked on a squash that was reverted brings what it was built on', async () => {
  const world = new World();
  const lower = await committed(world, 'lower', TWO_FILES);
  const upper = await committed(world, 'upper', 'echo app >app', { baseRef: lower.branch });
  await merge(world, lower, { squash: true });
  world.sh('git revert --no-edit HEAD');
  expect((await merge(world, upper, { squash: true, into: 'main' })).files).toEqual(['app', 'debug', 'lib']);
});

test.each([
  ['a rename is no revert', 'git mv lib lib2; git commit -qm rename', ['app']],
  [
    'a revert is one after other edits',
    'git revert --no-edit HEAD; echo own >debug2; git add .; git commit -qm own',
    ['app', 'debug', 'lib'],
  ],
  [
    'a reverted revert is none',
    'git revert --no-edit HEAD; git revert --no-edit HEAD; git rm -q debug; git commit -qm tidy',
    ['app'],
  ],
])('on the target, %s', async (_, onTarget, files) => {
  const world = new World();
  const task = await committed(world, 'task', TWO_FILES);
  await merge(world, task, { squash: true, keep: true });
  world.sh(onTarget);
  world.sh('echo app >app; git add app; git commit -qm app', task.path);
  expect((await merge(world, task, { squash: true })).files).toEqual(files);
});

test('a squash still counts when the one after it is reverted', async () => {
  const world = new World();
  const task = await committed(world, 'task', TWO_FILES);
  await merge(world, task, { squash: true, keep: true });
  world.sh('echo x >x; git add x; git commit -qm x', task.path);
  await merge(world, task, { squash: true, keep: true });
  world.sh('git revert --no-edit HEAD');
  world.sh('git rm -q debug; git commit -qm tidy', task.path);
  expect((await merge(world, task, { squash: true })).files).toEqual(['debug', 'x']);
});

test('going back to an earlier version of its own can conflict', async () => {
  const world = new World();
  const task = await committed(world, 'task', 'echo 1 >a.txt; git commit -qam 1; echo 2 >a.txt');
  await merge(world, task, { squash: true, keep: true });
  world.sh('echo 3 >a.txt; git commit -qam 3');
  world.sh('echo 1 >a.txt; git commit -qam again', task.path);
  expect((await merge(world, task, { squash: true })).conflicts).toEqual(['a.txt']);
});

test.each([
  ['at once', ':'],
  ['after an edit beside it', 'sed -i.log s/three/3/ a.txt; git commit -qam beside'],
])('a squash reverted %s is not merged, even when its lines change again', async (_, between) => {
  const world = new World();
  const task = await committed(world, 'task', 'sed -i.log s/one/1/ a.txt; git commit -qam 1; echo x >x');
  const { commit } = await merge(world, task, { squash: true, keep: true });
  world.sh(`${between}; git revert --no-edit ${commit}; sed -i.log s/one/uno/ a.txt; git commit -qam again`);
  await expect(world.call('worktrees.remove', { id: task.id, ifLossless: true })).rejects.toThrow(
    '2 commits neither pushed nor merged',
  );
});

test.each([
  [
    'along with another commit',
    'echo z >z; git add z; git commit -qm z; git revert -n HEAD HEAD^; git commit -qm both',
  ],
  ['after a rename', 'git mv flags moved; git commit -qm moved; git revert --no-edit HEAD^'],
  [
    'before a like change elsewhere',
    `git revert --no-edit HEAD; sed -i.log '$s/off/on/' flags; git commit -qam other`,
  ],
])('a squash reverted %s lands again', async (_, revert) => {
  const world = new World();
  world.sh('(echo off; seq 20; echo off) >flags; git add flags; git commit -qm flags');
  const task = await committed(
    world,
    'task',
    'sed -i.log 1s/off/o/ flags; git commit -qam o; sed -i.log 1s/o/on/ flags',
  );
  await merge(world, task, { squash: true, keep: true });
  world.sh(revert);
  await merge(world, task);
  expect(world.sh('head -1 $(git ls-files flags moved)')).toBe('on');
});

test('a second squash has only the message and author of the later work', async () => {
  const world = new World();
  const task = await committed(world, 'task', TWO_FILES);
  await merge(world, task, { squash: true, keep: true });
  world.sh(
    `echo x >lib; git commit -qam Café --author 'René <r@example.invalid>'; git config i18n.commitEncoding ISO-8859-1`,
    task.path,
  );
  await merge(world, task, { squash: true });
  expect(world.sh('git log -1 --encoding=UTF-8 --format=%an/%B')).toBe('René/Café');
});
