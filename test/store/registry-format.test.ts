import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT, World } from '../support/world.ts';

const storedVersion = (world) =>
  JSON.parse(fs.readFileSync(join(world.state, 'registry.json'), 'utf8')).version;

test('the registry is closed to the first release only while that could do harm', async () => {
  const world = new World();
  await world.create();
  expect(storedVersion(world)).toBe(1);
  world.sh('git branch theirs');
  const { id } = (await world.json(['open', 'theirs'])).json;
  await world.call('worktrees.remove', { id });
  expect(storedVersion(world)).toBe(2);
  await world.call('worktrees.purge', { id });
  expect(storedVersion(world)).toBe(1);
});

test('the sample of version 2 keeps its meaning', async () => {
  const world = new World();
  const sample = fs.readFileSync(join(PROJECT, 'fixtures/formats/v2/registry.json'), 'utf8');
  world.write(join(world.state, 'registry.json'), sample.replaceAll('{{ROOT}}', world.root));
  const { worktrees } = JSON.parse(sample.replaceAll('{{ROOT}}', world.root));
  for (const { path, branch } of worktrees) world.sh(`git worktree add -q -b ${branch} "${path}"`);

  expect((await world.call('sessions.list')).sessions).toMatchObject([
    { mode: 'terminal', permissions: 'ask' },
  ]);
  for (const { id } of worktrees) await world.call('worktrees.remove', { id });
  expect(world.sh("git branch --format='%(refname:short)'").split('\n')).toEqual(['main', 'theirs']);
});
