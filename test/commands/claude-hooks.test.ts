import fs from 'node:fs';
import { expect, test } from 'vitest';
import { World } from '../support/world.ts';

function hook(world, name, input) {
  const { child, finished } = world.start(['hook', name], { stdio: 'pipe', cwd: world.root });
  child.stdin.end(typeof input === 'string' ? input : JSON.stringify(input));
  return finished;
}

test('a worktree is provisioned, snapshotted, and comes back under the name as typed', async () => {
  const world = new World();
  world.addScript('setup', 'echo noise; touch ready.log');
  const request = { session_id: 's', cwd: world.repo, name: 'Feature/Login Fix' };
  const { stdout } = await hook(world, 'claude-create', request);
  const [{ path, name }] = await world.records();
  expect([stdout, name, fs.existsSync(`${path}/ready.log`)]).toEqual([
    `${path}\n`,
    'feature-login-fix',
    true,
  ]);
  world.sh('echo c >c; git add c; git commit -qm c; echo d >d', path);
  expect(await hook(world, 'claude-remove', { worktree_path: path })).toMatchObject({ code: 0, stdout: '' });
  expect(fs.existsSync(path)).toBe(false);
  expect((await hook(world, 'claude-create', request)).stdout).toBe(`${path}\n`);
  expect(world.sh('cat c d', path)).toBe('c\nd');
});

test('names in other scripts stay apart', async () => {
  const world = new World();
  const made = await Promise.all(
    ['修正', '機能'].map((name) => hook(world, 'claude-create', { cwd: world.repo, name })),
  );
  expect(new Set(made.map(({ stdout }) => stdout).filter(Boolean)).size).toBe(2);
});

test('bad input and foreign paths are refused, and nothing is removed', async () => {
  const world = new World();
  const { path } = await world.create();
  expect(await hook(world, 'claude-create', '{')).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('not JSON'),
  });
  expect((await hook(world, 'claude-remove', {})).stderr).toContain('worktree_path');
  expect((await hook(world, 'claude-remove', { worktree_path: `${path}/src` })).code).toBe(1);
  expect(fs.existsSync(`${path}/src`)).toBe(true);
});

test('the settings name both hooks', async () => {
  const { hooks } = JSON.parse((await new World().cli(['hook', 'claude-settings'])).stdout);
  expect([hooks.WorktreeCreate, hooks.WorktreeRemove].map(([{ hooks }]) => hooks[0].command)).toEqual([
    'coppice hook claude-create',
    'coppice hook claude-remove',
  ]);
});
