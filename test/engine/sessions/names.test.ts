import { basename } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nameFromPrompt } from '../../../source/model/prompt-names.ts';
import { World } from '../../support/world.ts';

test.each([
  ['Fix the login redirect', 'fix-login-redirect'],
  ["  Please rename the café's menu\nand more", 'rename-cafes-menu'],
  ['修复登录', 'task'],
  ['--force', 'force'],
])('%j is called %s', (prompt, name) => {
  expect(nameFromPrompt(prompt)).toBe(name);
});

test('any prompt gives a valid name', () => {
  const isValid = (prompt) => /^[a-z0-9][a-z0-9-]{0,39}$/.test(nameFromPrompt(prompt));
  expect(fc.check(fc.property(fc.string({ unit: 'binary' }), isValid), { seed: 11 }).failed).toBe(false);
});

test('a taken name gets a number, and a session answers to its label and to any ID of its worktree', async () => {
  const world = new World();
  world.addShellAgent();
  const start = () => world.call('sessions.create', { worktree: true, message: 'true' });
  const both = await Promise.all([start(), start()]);
  expect(both.map(({ worktree }) => basename(worktree.path)).sort()).toEqual(['true', 'true-2']);
  const [{ key, worktree }] = both;
  await world.call('sessions.rename', { key, label: ' My task ' });
  for (const reference of ['My task', worktree.id, worktree.branch, worktree.path])
    expect(await world.call('sessions.wait', { key: reference })).toMatchObject({
      key,
      state: 'idle',
      label: 'My task',
    });
});
