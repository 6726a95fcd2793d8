import fs from 'node:fs';
import { expect, test } from 'vitest';
import { World } from '../../support/world.ts';
import { HOLD, open, release, withCommit } from '../open.ts';

test('it names what is at stake, and u undoes its own removal and no other', async () => {
  const world = new World();
  const other = await world.create('other');
  const { path } = await withCommit(world, 'mine');
  world.sh('echo draft >draft.txt; mkdir node_modules; touch node_modules/x', path);
  const screen = await open(world);
  screen.press('u');
  await screen.sees('nothing of yours to undo');
  screen.press('d');
  await screen.sees(/Remove mine\?.*draft.txt.*1 commit/s);
  screen.press('y');
  await screen.sees('Removed mine; u to undo. Dropped rebuildable caches: node_modules.');
  await world.call('worktrees.remove', { id: other.id });
  screen.press('u');
  await screen.sees('Restored mine');
  expect([fs.existsSync(`${path}/draft.txt`), fs.existsSync(other.path)]).toEqual([true, false]);
});

test('of several marked, a locked one stays and says why', async () => {
  const world = new World();
  for (const name of ['spared', 'last', 'locked', 'first']) await world.create(name);
  world.sh('git worktree lock --reason "on a stick" locked');
  const screen = await open(world);
  screen.press('   d');
  await screen.sees('Remove 3 worktrees?');
  screen.press('y');
  await screen.sees(/Removed first, last; u to undo.*on a stick/s);
  expect((await world.records()).filter(({ removedAt }) => !removedAt).map(({ name }) => name)).toEqual([
    'locked',
    'spared',
  ]);
  await screen.sees('esc close');
  screen.press('u');
  await screen.sees('Restored first, last');
});

test('a failed snapshot offers a forced retry, which a second y does not answer', async () => {
  const world = new World();
  const { path } = await withCommit(world, 'stuck');
  world.sh('git update-ref refs/openclaw/snapshots HEAD');
  const screen = await open(world);
  screen.press('dy');
  await screen.sees(/snapshot of stuck failed.*f force the removal/s);
  screen.press('y');
  expect(screen.store.jobs.running).toEqual([]);
  expect(fs.existsSync(path)).toBe(true);
  screen.press('f');
  await screen.sees('Removed stuck, without a snapshot');
  expect(world.sh('git log -1 --format=%s openclaw/stuck')).toBe('Add stuck');
});

test('cleanup shows what it would do, then does it', async () => {
  const world = new World();
  world.addShellAgent();
  await world.create('by-hand');
  const { worktree } = await world.call('sessions.create', { worktree: true, worktreeName: 'idle' });
  world.daysLater = 8;
  const screen = await open(world);
  screen.press('c');
  await screen.sees(/to be snapshotted and removed.*- idle.*Spared.*by-hand: manual/s);
  expect(fs.existsSync(worktree.path)).toBe(true);
  screen.press('y');
  await screen.sees('Removed 1 idle worktree');
  expect(fs.existsSync(worktree.path)).toBe(false);
});

test('u during a removal leaves the one before alone', async () => {
  const world = new World();
  world.addScript('teardown', `case "$PWD" in */slow) ${HOLD};; esac`);
  await world.create('slow');
  const quick = await world.create('quick');
  const screen = await open(world);
  screen.press('dy');
  await screen.sees('Removed quick; u to undo');
  screen.press('dyu');
  await screen.sees('Removing slow has not finished');
  release(world);
  await screen.sees('Removed slow; u to undo');
  expect(fs.existsSync(quick.path)).toBe(false);
});

test('an undo that could not be done can be tried again', async () => {
  const world = new World();
  const { path } = await world.create();
  const screen = await open(world);
  screen.press('dy');
  await screen.sees('Removed task; u to undo');
  world.sh('mv .git ../away');
  screen.press('u');
  await screen.sees('its repository is not at');
  world.sh('mv ../away .git');
  screen.press('u');
  await screen.sees('Restored task');
  expect(fs.existsSync(path)).toBe(true);
});
