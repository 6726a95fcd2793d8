import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { World } from '../support/world.ts';

const logOf = (world) => fs.readFileSync(join(world.state, 'debug.log'), 'utf8');

test('a failure is logged once, in source lines, for the owner alone and without secrets', async () => {
  const world = new World();
  world.addScript('setup', 'echo "key is $API_KEY" >&2; exit 9');
  expect((await world.cli(['create'], { env: { API_KEY: 'very-secret-value' } })).code).toBe(1);
  const log = logOf(world);
  expect(log.match(/^\d{4}-.* failed$/gm)).toHaveLength(1);
  expect(log).toMatch(/source\/engine\/[\w/-]+\.ts:\d+/);
  expect(log).not.toMatch(/very-secret-value|git rev-parse/);
  expect(fs.statSync(join(world.state, 'debug.log')).mode & 0o777).toBe(0o600);
});

test('COPPICE_DEBUG adds every git call, with its time', async () => {
  const world = new World();
  await world.cli(['create'], { env: { COPPICE_DEBUG: '1' } });
  expect(logOf(world)).toMatch(/git worktree add .*exit 0; [\d.]+ ms/);
});
