import { expect, test } from 'vitest';
import { atEveryStep, expectSettled, FAULTS, SWEEP } from '../support/crash.ts';
import { expectWholeOrRestorable, includeEnv, withWork } from '../support/crash-scenes.ts';
import { World } from '../support/world.ts';

const MEDDLING = 'echo script >b.txt; echo script >.env; git add b.txt';

async function sweep(world, fault, options = []) {
  const task = withWork(world, await world.create());
  await world.call('worktrees.remove', { id: task.id });
  const outcomes = new Set();
  await atEveryStep(world, fault, ['restore', 'task', ...options], async ({ code }) => {
    const outcome = await expectWholeOrRestorable(world, task);
    if (code === 0) expect(outcome).toBe('whole');
    outcomes.add(outcome);
  });
  expect(outcomes).toEqual(new Set(['whole', 'restorable']));
}

test.each(FAULTS)('a restore leaves the worktree whole or restorable: %s', SWEEP, (fault) =>
  sweep(new World(), fault),
);

test('so does a restore under a new name', SWEEP, () => sweep(new World(), 'kill', ['--name', 'renamed']));

test.each(FAULTS)('so does a restore whose setup script changes saved files: %s', SWEEP, (fault) => {
  const world = new World();
  includeEnv(world);
  world.addScript('setup', MEDDLING);
  return sweep(world, fault);
});

test('edits made in a half-restored worktree since the crash are kept', async () => {
  const world = new World();
  world.addScript('setup', 'test ! -e notes || kill -9 $PPID');
  const task = withWork(world, await world.create());
  await world.call('worktrees.remove', { id: task.id });
  expect((await world.cli(['restore', 'task'])).signal).toBe('SIGKILL');
  world.sh('echo later | tee a.txt b.txt >notes/idea', task.path);
  await expectSettled(world);
  expect(world.sh('cat a.txt; git checkout -q a.txt', task.path)).toBe('later');
  expect(await expectWholeOrRestorable(world, task)).toBe('whole');
  expect(world.sh('cat rescued/*/b.txt rescued/*/notes/idea', world.state)).toBe('later\nlater');
});
