import fs from 'node:fs';
import { expect, test } from 'vitest';
import { committed } from '../../support/committed.ts';
import { atEveryStep, expectSettled, SWEEP } from '../../support/crash.ts';
import { picture } from '../../support/picture.ts';
import { World } from '../../support/world.ts';

const WORK = 'echo agent >a.txt; git rm -q b.txt; mkdir d; echo n >d/n; echo z >z.slow';
const USERS = 'echo mine >>src/c.txt; echo s >s; git add s; echo key >.env';
const usersView = (world) => [
  picture(world, world.repo).files,
  world.sh('git status --porcelain; git log --format=%s main'),
];

/** The user's view before the merge and after it, leaving the world in the state asked for. */
async function prepare({ merged }) {
  const world = new World();
  world.addScript('check', 'true');
  const task = await committed(world, 'task', WORK);
  world.sh(USERS);
  const merge = () => world.call('worktrees.merge', { id: task.id, squash: true, noCheck: true });
  const views = [usersView(world)];
  await merge();
  views.push(usersView(world));
  if (!merged) await world.call('worktrees.undo', { id: task.id });
  return { world, task, views };
}

test.each([
  ['merge', false, ['merge', 'task', '--squash']],
  ['undo', true, ['undo', 'task']],
])('%s, killed at every step, is whole or not at all', SWEEP, async (_, merged, args) => {
  const { world, task, views } = await prepare({ merged });
  const seen = new Set();
  await atEveryStep(world, 'kill', args, async () => {
    const [{ removedAt }] = await expectSettled(world);
    const view = usersView(world);
    expect(views).toContainEqual(view);
    const landed = view[1] === views[1][1];
    seen.add(landed);
    // The record agrees with the target, and the work can always be had.
    if (landed) await world.call('worktrees.undo', { id: task.id });
    expect([landed || !removedAt, usersView(world), world.sh('cat d/n', task.path)]).toEqual([
      true,
      views[0],
      'n',
    ]);
  });
  expect(seen.size).toBe(2);
});

test("if git too dies halfway through the user's checkout, the next command puts it back", async () => {
  const { world, views } = await prepare({ merged: false });
  world.write(
    `${world.root}/smudge`,
    '#!/bin/sh\nuntil [ -s "$ROOT/pid" ]; do sleep 0.02; done; kill -9 $(cat "$ROOT/pid") 0\n',
    0o755,
  );
  world.sh('git config filter.x.smudge "$ROOT/smudge"; echo "*.slow filter=x" >.git/info/attributes');
  const { child, finished } = world.start(['merge', 'task', '--no-check']);
  world.write(`${world.root}/pid`, String(child.pid));
  expect([(await finished).signal, fs.existsSync(`${world.repo}/d/n`)]).toEqual(['SIGKILL', true]);
  await expectSettled(world);
  expect(usersView(world)).toEqual(views[0]);
});

test("a merge waits out another git's brief hold on the user's index", async () => {
  const { world, task } = await prepare({ merged: false });
  world.write(
    `${world.repo}/.git/hooks/reference-transaction`,
    '#!/bin/sh\ntest $1 = committed || exit 0\nif mkdir "$ROOT/once"; then touch .git/index.lock; elif mkdir "$ROOT/twice"; then rm .git/index.lock; fi\n',
    0o755,
  );
  expect((await world.call('worktrees.merge', { id: task.id, noCheck: true })).outcome).toBe('merged');
  expect(fs.existsSync(`${world.root}/twice`)).toBe(true);
});
