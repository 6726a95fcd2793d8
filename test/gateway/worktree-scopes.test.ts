import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { World } from '../support/world.ts';

const FORBIDDEN = { code: 'forbidden', message: 'missing scope: operator.admin' };

function holding(world, scope) {
  const service = world.service();
  world.defer(() => service.close());
  return (name, params) => service.invoke(name, params, { scopes: [`operator.${scope}`] });
}

test("write creates in an agent's workspace, with no script or hook", async () => {
  const world = new World();
  world.addShellAgent();
  world.sh('echo .env >.worktreeinclude; echo secret >.env; git add -A; git commit -qm include');
  world.addScript('setup', 'touch "$ROOT/ran"');
  for (const hook of ['post-checkout', 'reference-transaction'])
    world.write(join(world.repo, '.git/hooks', hook), '#!/bin/sh\ntouch "$ROOT/ran"\n', 0o755);
  const { path } = await holding(world, 'write')('worktrees.create', { repoRoot: world.repo });
  expect([join(path, '.env'), join(world.root, 'ran')].map(fs.existsSync)).toEqual([true, false]);
});

test('write reaches no other repository, however its path is spelt', async () => {
  const world = new World();
  world.addShellAgent();
  world.sh(`git clone -q . nested; git clone -q . "$ROOT/deep/my repo"; mkdir "$ROOT/deep/er"
    ln -s deep/er "$ROOT/link"`);
  const write = holding(world, 'write');
  for (const repoRoot of [
    join(world.repo, 'nested'),
    join(world.root, 'deep/my repo'),
    join(world.root, 'absent'),
  ])
    for (const name of ['worktrees.create', 'worktrees.branches'])
      await expect(write(name, { repoRoot })).rejects.toMatchObject(FORBIDDEN);
  const created = await write('worktrees.create', { repoRoot: `${world.root}/link/../my repo` });
  expect(created.repoRoot).toBe(world.repo);
});

test('write cannot have a worktree removed and restored by creating its name', async () => {
  const world = new World();
  world.addShellAgent();
  const { id, path } = await world.create('task');
  const create = () => holding(world, 'write')('worktrees.create', { repoRoot: world.repo, name: 'task' });
  expect((await create()).id).toBe(id);
  fs.rmSync(path, { recursive: true });
  await expect(create()).rejects.toMatchObject(FORBIDDEN);
  expect(fs.existsSync(path)).toBe(false);
});

test('read learns nothing of a folder that no record names', async () => {
  const world = new World();
  const { id } = await world.create('task');
  world.sh(`git clone -q . "$ROOT/other"; git -C "$ROOT/other" worktree add -q "$ROOT/private"
    ln -s "$REPO" "$ROOT/link"`);
  const read = holding(world, 'read');
  for (const name of ['other', 'home', 'link', 'absent']) {
    const repoRoot = join(world.root, name);
    expect(await read('worktrees.list', { repoRoot })).toEqual({ worktrees: [] });
    expect(await read('worktrees.status', { repoRoot })).toEqual({ worktrees: [], unmanaged: [] });
    expect(await read('worktrees.conflicts', { repoRoot })).toMatchObject({ pairs: [] });
    expect((await read('worktrees.status', { nearby: repoRoot })).unmanaged).toEqual([]);
  }
  expect((await read('worktrees.list', { repoRoot: world.repo })).worktrees).toMatchObject([{ id }]);
  expect(
    (await world.call('worktrees.status', { nearby: join(world.root, 'other') })).unmanaged,
  ).toHaveLength(1);
});

test.each(['get', 'show', 'diff', 'commits'])(
  'read cannot learn by %s whether a file exists',
  async (verb) => {
    const world = new World();
    const { path } = await world.create('task');
    fs.symlinkSync(world.home, join(path, 'out'));
    const read = holding(world, 'read');
    const outcome = (id) =>
      read(`worktrees.${verb}`, { id }).then(
        () => 'found',
        ({ code }) => code,
      );
    for (const file of ['.gitconfig', 'absent']) {
      expect(await outcome(`${path}/out/${file}`)).toBe('found');
      expect(await outcome(`${path}/../../../../home/${file}`)).toBe('not-found');
    }
  },
);
