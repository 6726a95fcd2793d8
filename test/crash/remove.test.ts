import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { atEveryStep, expectSettled, FAULTS, SWEEP } from '../support/crash.ts';
import { expectWholeOrRestorable, withWork } from '../support/crash-scenes.ts';
import { World } from '../support/world.ts';

test.each(FAULTS)('a removal leaves the worktree whole or restorable: %s', SWEEP, async (fault) => {
  const world = new World();
  const task = withWork(world, await world.create());
  const outcomes = new Set();
  await atEveryStep(world, fault, ['remove', 'task'], async ({ code }) => {
    const outcome = await expectWholeOrRestorable(world, task);
    if (code !== null) expect(outcome).toBe(code === 0 ? 'restorable' : 'whole');
    outcomes.add(outcome);
  });
  expect(outcomes).toEqual(new Set(['whole', 'restorable']));
});

test('a forced removal with no snapshot leaves the worktree whole, or only its branch', SWEEP, async () => {
  const world = new World();
  const made = await world.create();
  world.sh(`git config filter.broken.clean false; echo 'new.txt filter=broken' >.gitattributes`, made.path);
  const task = withWork(world, made);
  const outcomes = new Set();
  await atEveryStep(world, 'kill', ['remove', 'task', '--force'], async () => {
    const isGone = (await world.records()).length === 0;
    if (isGone) await expectSettled(world, { branches: [task.branch] });
    outcomes.add(isGone ? 'gone' : await expectWholeOrRestorable(world, task));
  });
  expect(outcomes).toEqual(new Set(['whole', 'gone']));
});

/** Kills a removal once the folder is aside, from a filter that the snapshot runs. */
async function killedWhileAside(world) {
  const { id, path } = await world.create();
  world.sh(
    `git config filter.fatal.clean 'until [ -s "$ROOT/pid" ]; do sleep 0.02; done; kill -9 $(cat "$ROOT/pid")'
    echo 'new.txt filter=fatal' >.gitattributes; echo new >new.txt`,
    path,
  );
  const { child, finished } = world.start(['remove', 'task']);
  world.write(join(world.root, 'pid'), String(child.pid));
  expect((await finished).signal).toBe('SIGKILL');
  world.sh('git config --unset filter.fatal.clean');
  expect(fs.readdirSync(dirname(path))).toEqual([`.task.removing-${id}`]);
  return { id, path };
}

test('what has appeared at the path since the crash is rescued', async () => {
  const world = new World();
  const { path } = await killedWhileAside(world);
  world.write(join(path, 'stray.txt'), 'stray');
  await expectSettled(world);
  expect(world.sh('cat new.txt "$COPPICE_STATE_DIR"/rescued/*/folder/stray.txt', path)).toBe('new\nstray');
});

test('recovery can itself be killed at any step', SWEEP, async () => {
  const world = new World();
  const { path } = await killedWhileAside(world);
  await atEveryStep(world, 'kill', ['list'], async () => {
    await expectSettled(world);
    expect(world.sh('cat new.txt', path)).toBe('new');
  });
});

test('git worktree prune leaves a worktree alone while its folder is aside', async () => {
  const world = new World();
  const { path } = await killedWhileAside(world);
  world.sh('git worktree prune');
  await expectSettled(world);
  expect(world.sh('git branch --show-current', path)).toBe('openclaw/task');
});

test('the lock goes even if its pid now belongs to a living process', async () => {
  const world = new World();
  await killedWhileAside(world);
  world.write(join(world.repo, '.git/worktrees/task/locked'), `openclaw pid=${process.ppid}\n`);
  expect(await expectSettled(world)).toHaveLength(1);
});

test('the ref lock of a git that died with the machine is cleared', async () => {
  const world = new World();
  const { id } = await killedWhileAside(world);
  world.write(join(world.repo, `.git/refs/openclaw/snapshots/${id}.lock`), '');
  expect(await expectSettled(world)).toHaveLength(1);
});

test('a registry lost in the middle of a removal is rebuilt with the worktree whole', async () => {
  const world = new World();
  const { id, path } = await killedWhileAside(world);
  world.sh('rm -r registry.json records', world.state);
  expect(await world.call('state.doctor', { fix: true })).toMatchObject({ ok: true });
  expect(await world.records()).toMatchObject([{ id }]);
  expect(world.sh('cat new.txt', path)).toBe('new');
});
