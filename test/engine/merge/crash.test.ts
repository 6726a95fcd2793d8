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
    // Before anything has been settled.
    expect(world.sh('cat a.txt')).toMatch(/^(one\ntwo\nthree|agent)$/);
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

/** Kills the merge, and git with it, when the files and index have moved and the branch has not. */
async function killBeforeBranchMoves(world) {
  const hook = `${world.repo}/.git/hooks/reference-transaction`;
  const kill = 'until [ -s "$ROOT/pid" ]; do sleep 0.02; done; kill -9 $(cat "$ROOT/pid"); exit 1';
  world.write(hook, `#!/bin/sh\ntest $1 = prepared && grep -q heads/main || exit 0\n${kill}\n`, 0o755);
  const { child, finished } = world.start(['merge', 'task', '--no-check']);
  world.write(`${world.root}/pid`, String(child.pid));
  expect([(await finished).signal, world.sh('cat a.txt')]).toEqual(['SIGKILL', 'agent']);
  await expect.poll(() => world.sh('find .git -name "*.lock"')).toBe('');
  fs.rmSync(hook);
}

test('if git too dies while it writes the new files, the checkout has not been touched', async () => {
  const { world, views } = await prepare({ merged: false });
  world.write(
    `${world.root}/smudge`,
    '#!/bin/sh\nuntil [ -s "$ROOT/pid" ]; do sleep 0.02; done; kill -9 $(cat "$ROOT/pid") 0\n',
    0o755,
  );
  world.sh('git config filter.x.smudge "$ROOT/smudge"; echo "*.slow filter=x" >.git/info/attributes');
  const { child, finished } = world.start(['merge', 'task', '--no-check']);
  world.write(`${world.root}/pid`, String(child.pid));
  expect([(await finished).signal, usersView(world)]).toEqual(['SIGKILL', views[0]]);
  await expectSettled(world);
  expect(usersView(world)).toEqual(views[0]);
});

test('what a person writes, empties or deletes between a crash and its recovery stays so', async () => {
  const { world } = await prepare({ merged: false });
  await killBeforeBranchMoves(world);
  world.sh(': >a.txt; echo mine >b.txt; echo more >>d/n');
  await expectSettled(world);
  expect(world.sh('wc -c <a.txt; cat b.txt d/n; git status --porcelain')).toBe(
    '0\nmine\nn\nmore\n M a.txt\n M b.txt\nA  s\n M src/c.txt\n?? d/',
  );
  expect(world.notices.join('\n')).toMatch(/not put back: d\/n, a.txt, b.txt/);
});

test('what a person commits between a crash and its recovery stays, and the rest goes back', async () => {
  const { world } = await prepare({ merged: false });
  await killBeforeBranchMoves(world);
  world.sh('git commit -qm mine a.txt');
  await expectSettled(world);
  expect(world.sh('cat a.txt b.txt; git status --porcelain')).toBe('agent\nb\nA  s\n M src/c.txt');
});

test('an intent without a staging folder, as the first release wrote, is settled too', async () => {
  const { world, task, views } = await prepare({ merged: false });
  await killBeforeBranchMoves(world);
  const file = `${world.state}/journal/${task.id}.json`;
  const { staging, ...intent } = JSON.parse(fs.readFileSync(file, 'utf8'));
  fs.rmSync(staging, { recursive: true });
  world.write(file, JSON.stringify(intent));
  await expectSettled(world);
  expect(usersView(world)).toEqual(views[0]);
});
