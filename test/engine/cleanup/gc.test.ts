import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { expectSettled } from '../../support/crash.ts';
import { picture } from '../../support/picture.ts';
import { DAY, World } from '../../support/world.ts';
import { STEPS } from '../snapshots/round-trip.ts';

async function session(world, name, work = '') {
  world.addShellAgent();
  const { worktree } = await world.call('sessions.create', { worktree: true, worktreeName: name });
  world.sh(STEPS + work, worktree.path);
  return worktree;
}

function collect(world, daysLater, dryRun = false) {
  world.daysLater = daysLater;
  return world.call('worktrees.gc', { dryRun, details: true });
}

const reasons = ({ spared }) => Object.fromEntries(spared.map(({ name, why }) => [name, why]));

test('an idle session worktree goes after 7 days, even if dirty; a manual one never does', async () => {
  const world = new World();
  const { id, path } = await session(world, 'idle', 'echo edit >a.txt; echo x >.env');
  await world.create('manual');
  const before = picture(world, path);
  expect((await collect(world, 6.9)).removed).toEqual([]);
  const result = await collect(world, 7.1);
  expect(result.removed).toEqual([id]);
  expect(reasons(result)).toEqual({ manual: expect.stringContaining('never') });
  await expectSettled(world);
  await world.call('worktrees.restore', { id });
  expect(picture(world, path)).toEqual(before);
});

test('edits and commits count as activity, and caches do not', async () => {
  const world = new World();
  const soon = new Date(Date.now() + 5 * DAY);
  const edited = await session(world, 'edited');
  const cached = await session(world, 'cached', 'mkdir node_modules; touch node_modules/x');
  await session(world, 'committed', `GIT_COMMITTER_DATE=${soon.toISOString()} commit b.txt work`);
  fs.utimesSync(join(edited.path, 'src/c.txt'), soon, soon);
  fs.utimesSync(join(cached.path, 'node_modules/x'), soon, soon);
  const result = await collect(world, 8);
  expect(result.removed).toEqual([cached.id]);
  expect(Object.keys(reasons(result))).toEqual(['edited', 'committed']);
});

test("a live or foreign lock protects a worktree, and a dead process's lock is cleared", async () => {
  const world = new World();
  const lock = (reason) => `git worktree lock --reason "${reason}" .`;
  await session(world, 'running', lock(`openclaw pid=${process.pid}`));
  await session(world, 'foreign', lock('openclaw pid=soon'));
  await session(world, 'bare', 'git worktree lock .');
  const dead = await session(world, 'dead', lock('openclaw pid=$$'));
  const result = await collect(world, 8);
  expect(result.removed).toEqual([dead.id]);
  expect(Object.keys(reasons(result))).toEqual(['running', 'foreign', 'bare']);
});

test('a snapshot expires after 30 days, but commits found nowhere else stay', async () => {
  const world = new World();
  await session(world, 'plain', 'echo x >.env');
  await session(world, 'committed', 'commit b.txt work');
  const detached = await session(world, 'detached', 'git checkout -q --detach; commit b.txt stray');
  await collect(world, 8);
  expect((await collect(world, 37.9)).snapshotsPruned).toBe(0);
  const result = await collect(world, 38.1);
  expect(result.snapshotsPruned).toBe(2);
  expect(reasons(result)).toEqual({ detached: expect.stringContaining('nowhere else') });
  expect(await expectSettled(world, { branches: ['openclaw/committed'] })).toMatchObject([
    { id: detached.id },
  ]);
});

test('both periods are configurable', async () => {
  const world = new World();
  const { id } = await session(world, 'idle');
  world.configure('[cleanup]\nidle_days = 1\nsnapshot_days = 2');
  expect((await collect(world, 1.1)).removed).toEqual([id]);
  expect((await collect(world, 3.2)).pruned).toEqual([id]);
});

test('a dry run says what gc would do, and does none of it', async () => {
  const world = new World();
  const { path } = await session(world, 'idle', 'git worktree lock --reason "openclaw pid=$$" .');
  await world.call('worktrees.remove', { id: (await world.create('old')).id });
  fs.mkdirSync(join(dirname(path), 'empty'));
  const look = () =>
    world.sh('cat registry.json; ls worktrees/* snapshots; git -C "$REPO" worktree list', world.state);
  const before = look();
  const planned = await collect(world, 31, true);
  expect(look()).toBe(before);
  expect(planned).toMatchObject({ removed: [expect.any(String)], snapshotsPruned: 1, orphansDeleted: 1 });
  expect(await collect(world, 31)).toEqual(planned);
});

test('an unknown folder goes only if it is empty or was already discarded', async () => {
  const world = new World();
  const parent = dirname((await world.create()).path);
  world.sh(
    `mkdir empty stranger; touch stranger/work file; cp -R stranger .coppice-trash-${crypto.randomUUID()}`,
    parent,
  );
  const result = await collect(world, 0);
  expect(result.orphansDeleted).toBe(2);
  expect(Object.keys(reasons(result))).toEqual([join(parent, 'file'), join(parent, 'stranger')]);
  expect(world.sh('ls -A . stranger', parent)).toBe('.:\nfile\nstranger\ntask\n\nstranger:\nwork');
});

test('one broken worktree does not stop the rest', async () => {
  const world = new World();
  await session(world, 'corrupt', 'echo rubbish >"$(git rev-parse --git-dir)/index"');
  const deleted = await session(world, 'deleted', 'rm -rf "$PWD"');
  const sound = await session(world, 'sound');
  const result = await collect(world, 8);
  expect(result.removed).toEqual([deleted.id, sound.id]);
  expect(reasons(result)).toEqual({ corrupt: expect.stringContaining('snapshot failed') });
});

test('while the repository is offline, its records and snapshots are kept', async () => {
  const world = new World();
  await session(world, 'idle');
  await world.call('worktrees.remove', { id: (await world.create('old')).id });
  const before = await world.records();
  fs.renameSync(world.repo, join(world.root, 'away'));
  expect(await collect(world, 40)).toMatchObject({ removed: [], snapshotsPruned: 0, orphansDeleted: 0 });
  expect(await world.records()).toEqual(before);
});
