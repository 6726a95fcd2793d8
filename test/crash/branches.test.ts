import fs from 'node:fs';
import { expect, test } from 'vitest';
import { committed } from '../support/committed.ts';
import { atEveryStep, expectSettled, SWEEP } from '../support/crash.ts';
import { World } from '../support/world.ts';

const EDITS = 'echo staged >b.txt; git add b.txt; echo more >>b.txt; echo new >new';
const viewOf = (world, folder) =>
  folder && fs.existsSync(folder)
    ? world.sh('git log --format=%s; git status --porcelain; git diff --cached; git diff; ls', folder)
    : '';

/** Whatever the step, the checkouts are together as before or as after. */
async function expectWholeOrNot(world, args, look, options = {}) {
  const before = await look();
  const seen = [];
  await atEveryStep(world, 'kill', args, async () => {
    await expectSettled(world, options);
    seen.push(await look());
  });
  expect([...new Set([before, ...seen])]).toEqual([before, seen.at(-1)]);
}

test('sync, killed at every step, is whole or not at all', SWEEP, async () => {
  const world = new World();
  const { path } = await committed(world, 'task', 'echo x >x');
  world.sh(EDITS, path);
  world.sh('echo theirs >a.txt; git commit -qam theirs');
  await expectWholeOrNot(world, ['sync', 'task'], () => viewOf(world, path));
});

test('apply, killed at every step, is whole or not at all', SWEEP, async () => {
  const world = new World();
  await committed(world, 'task', 'echo x >x; git rm -q a.txt');
  world.sh(EDITS);
  await expectWholeOrNot(world, ['apply', 'task'], () => viewOf(world, world.repo));
});

test('merge --rebase, killed at every step, is whole or not at all', SWEEP, async () => {
  const world = new World();
  await committed(world, 'task', 'echo x >x');
  world.sh(`echo theirs >a.txt; git commit -qam theirs; ${EDITS}`);
  await expectWholeOrNot(world, ['merge', 'task', '--rebase', '--keep'], () => viewOf(world, world.repo));
});

test('taken changes, killed at every step, are all in one checkout', SWEEP, async () => {
  const world = new World();
  const clean = viewOf(world, world.repo);
  world.sh(EDITS);
  await expectWholeOrNot(world, ['create', '--name', 'task', '--take-changes'], async () => {
    const [record] = await world.records();
    return `${viewOf(world, world.repo)}\n--\n${viewOf(world, record?.path) || clean}`;
  });
});

test('open, killed at every step, leaves the branch alone', SWEEP, async () => {
  const world = new World();
  const tip = world.sh('git branch theirs $(git commit-tree -p main -m x main^{tree}); git rev-parse theirs');
  await atEveryStep(world, 'kill', ['open', 'theirs'], async () => {
    const isOpen = (await world.records()).length > 0;
    await expectSettled(world, { branches: isOpen ? [] : ['theirs'] });
    expect(world.sh('git rev-parse theirs')).toBe(tip);
  });
});
