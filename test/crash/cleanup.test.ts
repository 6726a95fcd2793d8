import { expect, test } from 'vitest';
import { atEveryStep, expectSettled, FAULTS, SWEEP } from '../support/crash.ts';
import { expectWholeOrRestorable, withWork } from '../support/crash-scenes.ts';
import { World } from '../support/world.ts';

test.each(FAULTS)('a purge drops all of a snapshot or none: %s', SWEEP, async (fault) => {
  const world = new World();
  const task = withWork(world, await world.create());
  await world.call('worktrees.remove', { id: task.id });
  const outcomes = new Set();
  await atEveryStep(world, fault, ['purge', 'task'], async () => {
    const records = await expectSettled(world);
    outcomes.add(records.length > 0 ? await expectWholeOrRestorable(world, task) : 'gone');
  });
  // Ctrl-C does not stop a purge that has begun.
  expect(outcomes).toEqual(new Set(fault === 'interrupt' ? ['gone'] : ['restorable', 'gone']));
});

test.each(FAULTS)('gc leaves an idle worktree whole or restorable: %s', SWEEP, async (fault) => {
  const world = new World();
  world.addShellAgent();
  world.daysLater = -31;
  await world.call('worktrees.remove', { id: (await world.create('expired')).id });
  const { worktree } = await world.call('sessions.create', { worktree: true, worktreeName: 'task' });
  world.daysLater = 0;
  const task = withWork(world, worktree);
  world.configure('[cleanup]\nidle_days = 0\n');
  const outcomes = new Set();
  await atEveryStep(world, fault, ['gc'], async ({ struck }) => {
    const records = await world.records();
    if (!struck) expect(records).toMatchObject([{ id: task.id }]);
    // Its commit is on no other branch, so an automatic removal keeps this one.
    const branches = records.find(({ id }) => id === task.id).removedAt ? [task.branch] : [];
    outcomes.add(await expectWholeOrRestorable(world, task, { branches }));
  });
  expect(outcomes).toEqual(new Set(['whole', 'restorable']));
});
