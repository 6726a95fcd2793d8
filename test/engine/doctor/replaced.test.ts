import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { picture } from '../../support/picture.ts';
import { World } from '../../support/world.ts';
import { worktreeWith } from '../snapshots/round-trip.ts';
import { expectMended } from './findings.ts';

const WORK = 'commit b.txt work; echo edit >a.txt; echo x >.env';

/** A live worktree and a snapshot, in a repository that has an origin. */
async function withOrigin(source = '') {
  const world = new World();
  world.addOrigin();
  world.sh(source);
  const live = await world.create('live', { baseRef: 'main' });
  const removed = await worktreeWith({ work: WORK }, world);
  world.sh('echo work >b.txt; git commit -qam work; echo edit >a.txt', live.path);
  const before = [live, removed].map(({ path }) => picture(world, path));
  await world.call('worktrees.remove', { id: removed.id });
  const cloneAgain = (first) => world.sh(`${first}; git clone -q origin.git "$REPO"`, world.root);
  return { world, live, removed, before, cloneAgain };
}

test.each([
  ['beside it', 'old', false],
  ['far away', 'far/old', true],
])('worktrees follow their commits, not a new clone, to a repository %s', async (_, to, runsThere) => {
  const { world, live, removed, before, cloneAgain } = await withOrigin();
  cloneAgain(`mkdir far; mv "$REPO" ${to}`);
  const repoRoot = runsThere ? join(world.root, to) : world.repo;
  await expectMended(world, 'another has taken its place', { repoRoot });
  await world.call('worktrees.restore', { id: removed.id });
  expect([live, removed].map(({ path }) => picture(world, path))).toEqual(before);
  expect(world.sh('git worktree list | wc -l')).toBe('1');
});

test('a link made on a guess gives way when the true repository turns up', async () => {
  const { world, live, before, cloneAgain } = await withOrigin();
  cloneAgain('mkdir far; mv "$REPO" far/old');
  const { findings } = await world.call('state.doctor', { fix: true, repoRoot: world.repo });
  expect(findings).toContainEqual(expect.objectContaining({ subject: 'live', fixed: true }));
  expect(picture(world, live.path).files).toEqual(before[0].files);
  await expectMended(world, 'has moved to', { repoRoot: join(world.root, 'far/old') });
  expect(picture(world, live.path)).toEqual(before[0]);
});

test("a new clone's worktree of the same name stays with the new clone", async () => {
  const { world, live, before, cloneAgain } = await withOrigin();
  cloneAgain('mv "$REPO" old');
  world.sh('git worktree add -q -b openclaw/live "$ROOT/theirs/live"');
  const other = await world.create('other');
  await expectMended(world, 'has moved to', { repoRoot: world.repo });
  expect(picture(world, live.path)).toEqual(before[0]);
  for (const path of [other.path, join(world.root, 'theirs/live')])
    expect(world.sh('git rev-parse --git-common-dir', path)).toBe(join(world.repo, '.git'));
});

test('a backup does not draw worktrees away from their repository', async () => {
  const { world } = await withOrigin();
  world.sh('cp -R "$REPO" backup', world.root);
  const { findings } = await world.call('state.doctor', { fix: true, repoRoot: join(world.root, 'backup') });
  expect(findings).toEqual([]);
});

test('a clone that lacks the base is never linked, and gc takes nothing that was made before it', async () => {
  const { world, live, removed, cloneAgain } = await withOrigin('git commit -q --allow-empty -m local');
  cloneAgain('rm -rf "$REPO"');
  const { findings } = await world.call('state.doctor', { fix: true, repoRoot: world.repo });
  expect(findings).toMatchObject([
    { subject: 'live', problem: expect.stringContaining('cloned again'), fixed: false },
    { subject: 'task', problem: expect.stringContaining(`gone from ${world.repo}`), fixed: false },
  ]);
  world.daysLater = 400;
  await world.call('worktrees.gc');
  expect(await world.records()).toHaveLength(2);
  expect(fs.existsSync(join(world.state, 'snapshots', removed.id, 'files/.env'))).toBe(true);
  expect(world.sh('cat a.txt', live.path)).toBe('edit');
});
