import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { picture } from '../../support/picture.ts';
import { STEPS, SUBMODULE, worktreeWith } from '../snapshots/round-trip.ts';
import { expectMended, expectReported } from './findings.ts';

const WORK = 'commit b.txt work; echo edit >a.txt; echo x >.env';

const LINKED = `git submodule -q update --init; (cd lib; commit lib.txt unpushed); ${WORK}
  git worktree add -q --detach notes/inner`;

function expectLinked(world, folder) {
  expect(world.sh('git -C notes/inner status -s; git -C lib log -1 --format=%s', folder)).toBe('unpushed');
  expect(world.sh('git worktree list --porcelain', folder)).not.toContain('prunable');
}

test.each([
  ['with git', 'git worktree move "$from" "$to"', (world) => `${world.root}/elsewhere`],
  ['beside its old place', 'mv "$from" "$to"', (_, path) => `${path}-2`],
])('a checkout moved %s is not taken for deleted, and is followed', async (_, move, placeIn) => {
  const { world, id, path } = await worktreeWith({ work: WORK });
  const [before, to] = [picture(world, path), placeIn(world, path)];
  world.sh(`from="${path}" to="${to}"; ${move}`);
  await expect(world.call('worktrees.remove', { id, force: true })).rejects.toThrow(`moved to ${to}`);
  await expect(world.create()).rejects.toThrow(`moved to ${to}`);
  await expect(world.call('worktrees.adopt', { path: to })).rejects.toThrow();
  await expectMended(world, 'moved to');
  await world.call('worktrees.remove', { id });
  expect((await world.call('worktrees.restore', { id })).path).toBe(to);
  expect(picture(world, to)).toEqual(before);
});

test('a checkout moved far away is followed by a doctor that runs in it', async () => {
  const { world, path } = await worktreeWith({ source: SUBMODULE, work: LINKED });
  fs.renameSync(path, `${world.root}/far`);
  await expectMended(world, 'moved to', { repoRoot: `${world.root}/far/src` });
  expectLinked(world, `${world.root}/far`);
  expect(world.sh('git status -s; cat .env', `${world.root}/far`)).toBe('M a.txt\n M lib\nx');
});

test('checkouts moved together are all followed, even on a renamed branch', async () => {
  const { world, path } = await worktreeWith({ work: WORK });
  const [second, third] = [await world.create('second'), await world.create('third')];
  world.sh(`git -C "${third.path}" branch -m feature/x; git worktree move "${third.path}" "$ROOT/third"
    mkdir ../far; mv "${path}" "${second.path}" ../far`);
  await world.call('state.doctor', { fix: true, repoRoot: `${world.root}/far/task` });
  const places = ['third', 'far/second', 'far/task'].map((place) => join(world.root, place));
  expect((await world.call('worktrees.status')).worktrees).toMatchObject(
    places.map((place) => ({ path: place, status: { state: expect.stringMatching(/clean|dirty/) } })),
  );
});

test.each([
  ['alone', 'mv state new/state'],
  ['and another has taken its place', `mv state new/state; mkdir state; echo '{}' >state/registry.json`],
  ['and left a link', 'mv state new/state; ln -s new/state state'],
  ['with the repository', 'mv state "$REPO" new'],
])('the state folder is followed when it has moved %s', async (_, move) => {
  const { world, path } = await worktreeWith({ source: SUBMODULE, work: LINKED });
  world.addShellAgent();
  const { key, worktree } = await world.call('sessions.create', { worktree: true, worktreeName: 'removed' });
  world.sh(STEPS + LINKED, worktree.path);
  await world.call('worktrees.remove', { id: worktree.id });
  world.sh(`mkdir new; ${move}`, world.root);
  const repo = fs.existsSync(world.repo) ? world.repo : `${world.root}/new/my repo`;
  const coppice = (...args) =>
    world.json(args, { cwd: repo, env: { COPPICE_STATE_DIR: `${world.root}/new/state` } });
  for (const args of [
    ['remove', 'task'],
    ['restore', 'removed'],
  ])
    expect((await coppice(...args)).json.error.hint).toContain('doctor --fix');
  expect((await coppice('doctor')).json.findings).toMatchObject([
    { problem: expect.stringContaining('has moved') },
  ]);
  expect((await coppice('doctor', '--fix')).json.findings).toMatchObject([{ fixed: true }]);
  expect((await coppice('restore', 'removed')).code).toBe(0);
  const places = [path, worktree.path].map((old) => old.replace('/state/', '/new/state/'));
  for (const folder of places) {
    expectLinked(world, folder);
    expect(world.sh('git status -s; cat .env', folder)).toBe('M a.txt\n M lib\nx');
  }
  expect((await coppice('session', 'list')).json.sessions).toMatchObject([
    { key, worktree: { path: places[1] } },
  ]);
  expect((await coppice('doctor')).json.findings).toEqual([]);
});

test.each([
  ['beside its old place', 'moved', false],
  ['far away, and doctor runs in it', 'far/away', true],
])('a repository is followed when it has moved %s', async (_, to, runsThere) => {
  const { world, path } = await worktreeWith({ source: SUBMODULE, work: LINKED });
  const removed = await world.create('removed');
  world.sh(STEPS + LINKED, removed.path);
  const before = [path, removed.path].map((folder) => picture(world, folder));
  await world.call('worktrees.remove', { id: removed.id });
  await world.cli(['warm']);
  const repoRoot = join(world.root, to);
  fs.mkdirSync(dirname(repoRoot), { recursive: true });
  fs.renameSync(world.repo, repoRoot);
  await expect(world.call('worktrees.restore', { id: removed.id })).rejects.toMatchObject({
    hint: expect.stringContaining('doctor'),
  });
  await expectMended(world, 'has moved', runsThere ? { repoRoot } : {});
  await world.call('worktrees.restore', { id: removed.id });
  expect([path, removed.path].map((folder) => picture(world, folder))).toEqual(before);
  for (const folder of [path, removed.path]) expectLinked(world, folder);
  expect(await world.records()).toMatchObject([{ repoRoot }, { repoRoot }]);
  expect((await world.call('state.doctor')).spares).toEqual([]);
});

test('a repository that cannot be found keeps its records', async () => {
  const { world } = await worktreeWith({});
  world.sh('mkdir ../far; mv "$REPO" ../far/away');
  await expectReported(world, 'is not there');
  expect(await world.records()).toHaveLength(1);
});

test("neither a link nor an earlier worktree's backup is taken for a moved checkout", async () => {
  const { world, path } = await worktreeWith({});
  world.sh(`cp -R "${path}" ../backup; touch -t 200001010000 ../backup/.git
    mkdir ../far; mv "${path}" ../far/away; ln -s far/away ../link`);
  const { findings } = await world.call('state.doctor', { repoRoot: world.repo });
  expect(findings).toMatchObject([{ problem: expect.stringContaining('is missing') }]);
});

test("a copy of the state folder leaves the original's new worktree of the same name alone", async () => {
  const { world, id } = await worktreeWith({});
  world.sh('cp -a state copy', world.root);
  await world.call('worktrees.remove', { id });
  await world.call('worktrees.purge', { id });
  await world.create();
  await world.cli(['doctor', '--fix'], { env: { COPPICE_STATE_DIR: `${world.root}/copy` } });
  expect((await world.call('state.doctor')).findings).toEqual([]);
});

test('a copied checkout is called a copy, and is neither repaired nor adopted', async () => {
  const { world, path } = await worktreeWith({});
  world.sh('cp -a state copy', world.root);
  const { json } = await world.json(['doctor', '--fix'], {
    env: { COPPICE_STATE_DIR: `${world.root}/copy` },
  });
  expect(json.findings).toMatchObject([{ problem: `It is a copy of the checkout ${path}.` }]);
  await expect(world.call('worktrees.adopt', { path: json.findings[0].subject })).rejects.toThrow(
    'a copy of',
  );
});
