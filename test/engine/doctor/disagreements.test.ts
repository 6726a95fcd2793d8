import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { picture } from '../../support/picture.ts';
import { World } from '../../support/world.ts';
import { worktreeWith } from '../snapshots/round-trip.ts';
import { expectMended, expectReported } from './findings.ts';

const WORK = 'commit b.txt work; echo edit >a.txt; echo x >.env';

test('a sound state folder has no findings', async () => {
  const { world } = await worktreeWith({});
  const report = await world.call('state.doctor');
  expect(report).toMatchObject({
    ok: true,
    node: process.versions.node,
    stateDir: world.state,
    findings: [],
  });
  expect(world.sh('git --version')).toContain(report.git);
  expect(report.disk.worktreesBytes).toBeGreaterThan(0);
});

test.each([
  ['.git file is missing', 'rm .git'],
  ['does not point', 'echo "gitdir: $REPO/.git" >.git'],
  ['no longer lists it', 'rm -r "$REPO/.git/worktrees/task"'],
  ['process that has died', 'git worktree lock --reason "openclaw pid=$$" .'],
])('--fix mends a worktree and keeps its files: %s', async (problem, damage) => {
  const { world, path } = await worktreeWith({ work: WORK });
  const { files } = picture(world, path);
  world.sh(damage, path);
  await expectMended(world, problem);
  expect(picture(world, path).files).toEqual(files);
  expect(world.sh('git status -sb; git log -1 --format=%s', path)).toBe('## openclaw/task\n M a.txt\nwork');
});

test('a folder deleted by hand becomes a snapshot', async () => {
  const { world, id, path } = await worktreeWith({ work: `${WORK}; git add a.txt; rm -rf "$PWD"` });
  await expectMended(world, 'is missing');
  await world.call('worktrees.restore', { id });
  expect(world.sh('cat a.txt b.txt', path)).toBe('edit\nwork');
});

test('an adopted worktree on an unplugged disk is left alone', async () => {
  const world = new World();
  world.sh('git worktree add -q "$ROOT/usb/theirs"');
  await world.call('worktrees.adopt', { path: join(world.root, 'usb/theirs') });
  world.sh('mv ../usb ../away');
  await expectReported(world, 'is missing');
  world.sh('mv ../away ../usb');
  expect(await world.call('state.doctor')).toMatchObject({ ok: true });
});

test('a deleted snapshot ref is made again', async () => {
  const { world, id } = await worktreeWith({ work: WORK });
  const { snapshotRef } = await world.call('worktrees.remove', { id });
  world.sh(`git update-ref -d ${snapshotRef}`);
  await expectMended(world, 'snapshot ref');
  expect(world.sh(`git show ${snapshotRef}:a.txt`)).toBe('edit');
});

test('a deleted pin ref is made again', async () => {
  const { world, id, path } = await worktreeWith({
    work: 'echo staged >a.txt; git add a.txt; echo edit >a.txt',
  });
  await world.call('worktrees.remove', { id });
  world.sh(`git update-ref -d refs/coppice/pins/${id}/commit`);
  await expectMended(world, 'snapshot ref');
  world.sh('git gc -q --prune=now');
  await world.call('worktrees.restore', { id });
  expect(world.sh('git show :a.txt', path)).toBe('staged');
});

test.each([
  [
    'commit is gone',
    'git for-each-ref --format="delete %(refname)" refs/openclaw refs/coppice | git update-ref --stdin; git gc -q --prune=now',
  ],
  ['manifest', 'rm "$COPPICE_STATE_DIR"/snapshots/*/manifest.json'],
  ['.env', 'rm "$COPPICE_STATE_DIR"/snapshots/*/files/.env'],
])('a snapshot that has lost a part is reported: %s', async (problem, damage) => {
  const { world, id } = await worktreeWith({ work: WORK });
  await world.call('worktrees.remove', { id });
  world.sh(damage);
  await expectReported(world, problem);
});

test('a registry put back from an older backup learns of newer worktrees and snapshots', async () => {
  const { world } = await worktreeWith({});
  world.sh('cp registry.json "$ROOT"', world.state);
  const live = await world.create('live');
  const removed = await world.create('removed');
  await world.call('worktrees.remove', { id: removed.id });
  world.sh('cp "$ROOT/registry.json" .', world.state);
  expect(await world.call('state.doctor', { fix: true })).toMatchObject({ ok: true, findings: [{}, {}] });
  expect((await world.records()).map(({ id }) => id)).toEqual(expect.arrayContaining([live.id, removed.id]));
});

test('a registry that missed a removal lists the snapshot again', async () => {
  const { world, id, path } = await worktreeWith({ work: WORK });
  const before = picture(world, path);
  world.sh('cp registry.json "$ROOT"', world.state);
  await world.call('worktrees.remove', { id });
  world.sh('cp "$ROOT/registry.json" .', world.state);
  expect(await world.call('state.doctor', { fix: true })).toMatchObject({ ok: true });
  await world.call('worktrees.restore', { id });
  expect(picture(world, path)).toEqual(before);
});

test('a registry that missed a restore lists the checkout again', async () => {
  const { world, id } = await worktreeWith({ work: WORK });
  await world.call('worktrees.remove', { id });
  world.sh('cp registry.json "$ROOT"', world.state);
  const restored = await world.call('worktrees.restore', { id });
  world.sh('cp "$ROOT/registry.json" .', world.state);
  await expectMended(world, 'has been restored');
  expect(await world.records()).toEqual([{ ...restored, lastActiveAt: expect.any(Number) }]);
});

test.each([
  ['no record', (_world, path) => join(dirname(path), 'stranger/work')],
  ['may be your work', (world) => join(world.state, 'rescued/1-task/work')],
  ['is damaged', (world) => join(world.state, 'journal/unreadable.json')],
])('what only a person can judge is reported and kept: %s', async (problem, place) => {
  const { world, path } = await worktreeWith({});
  world.write(place(world, path), 'work');
  await expectReported(world, problem);
  expect(fs.existsSync(place(world, path))).toBe(true);
});
