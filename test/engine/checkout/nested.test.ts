import fs from 'node:fs';
import { expect, test } from 'vitest';
import { committed } from '../../support/committed.ts';
import { World } from '../../support/world.ts';

const CLONE = 'git clone -q "$REPO" notes/lib';
const OWN_COMMIT = `${CLONE}; git -C notes/lib commit -q --allow-empty -m mine`;
const WORKTREE = 'git worktree add -q --detach notes/inner';

test.each([
  [OWN_COMMIT, ['1 nested clone that may have unpushed commits (notes/lib)']],
  [`${OWN_COMMIT}; git -C notes/lib tag mine`, [expect.stringContaining('nested clone')]],
  ['git init -q notes/lib; cd notes/lib; git fetch -q "$REPO" main; git checkout -q FETCH_HEAD', []],
  ['mkdir -p node_modules/x/.git', []],
  [WORKTREE, ['1 nested worktree (notes/inner)']],
  [CLONE, []],
  ['mkdir -p node_modules/x; touch node_modules/x/.git', []],
])('what is at stake under an ignored folder after: %s', async (work, atStake) => {
  const world = new World();
  const { id, path } = await world.create();
  world.sh(work, path);
  expect((await world.call('worktrees.show', { id })).status.atStake).toEqual(atStake);
});

test.each([OWN_COMMIT, WORKTREE])('a merge lands but keeps the worktree after: %s', async (work) => {
  const world = new World();
  const { id, path } = await committed(world, 'task', `${work}; echo x >x`);
  expect(await world.call('worktrees.merge', { id })).toMatchObject({ outcome: 'merged', removed: false });
  expect(fs.existsSync(`${path}/notes`)).toBe(true);
});

test("an idle worktree's snapshot does not expire with a nested repository's only commits", async () => {
  const world = new World();
  world.addShellAgent();
  const { worktree } = await world.call('sessions.create', { worktree: true });
  world.sh(OWN_COMMIT, worktree.path);
  world.daysLater = 8;
  expect((await world.call('worktrees.gc')).removed).toEqual([worktree.id]);
  world.daysLater = 40;
  const { spared } = await world.call('worktrees.gc', { details: true });
  expect(spared).toMatchObject([
    { why: expect.stringContaining('notes/lib in it may have unpushed commits') },
  ]);
  await world.call('worktrees.restore', { id: worktree.id });
  expect(world.sh('git -C notes/lib log -1 --format=%s', worktree.path)).toBe('mine');
});

test('a worktree with an adopted one inside it waits for that one to go', async () => {
  const world = new World();
  const outer = await world.create('outer');
  world.sh('git worktree add -q notes/inner', outer.path);
  const inner = await world.call('worktrees.adopt', { path: `${outer.path}/notes/inner` });
  await expect(world.call('worktrees.remove', { id: outer.id })).rejects.toThrow('"inner" is inside "outer"');
  for (const { id } of [inner, outer])
    expect((await world.call('worktrees.remove', { id })).removed).toBe(true);
});
