import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { atEveryStep, expectSettled, FAULTS, SWEEP } from '../support/crash.ts';
import { includeEnv } from '../support/crash-scenes.ts';
import { World } from '../support/world.ts';

test.each(FAULTS)('a create makes a ready worktree or nothing: %s', SWEEP, async (fault) => {
  const world = new World();
  includeEnv(world);
  world.addScript('setup', 'mkdir node_modules; echo built >node_modules/dep');
  await world.call('worktrees.remove', { id: (await world.create('other')).id });
  const outcomes = new Set();
  await atEveryStep(world, fault, ['create', '--name', 'task'], async ({ code }) => {
    const made = (await expectSettled(world)).find(({ name }) => name === 'task');
    outcomes.add(made !== undefined);
    if (code === 0) expect(made).toBeDefined();
    if (!made) return;
    expect(world.sh('git status --porcelain; cat .env node_modules/dep', made.path)).toBe('secret\nbuilt');
  });
  expect(outcomes).toEqual(new Set([false, true]));
});

test('so does a create from a spare checkout', SWEEP, async () => {
  const world = new World();
  await world.cli(['warm']);
  // Nothing must refill the spare in the background.
  world.sh('rm spares/*/warm.json', world.state);
  await atEveryStep(world, 'kill', ['create', '--name', 'task'], async ({ struck }) => {
    const [made] = await expectSettled(world);
    if (made) expect(world.sh('git status --porcelain; cat b.txt', made.path)).toBe('b');
    if (!struck) expect(world.sh('ls spares/*', world.state)).not.toContain('ready');
  });
});

async function killedInSetup(world) {
  world.addScript('setup', 'pwd >"$ROOT/made"; kill -9 $PPID');
  expect((await world.cli(['create', '--name', 'task'])).signal).toBe('SIGKILL');
  return fs.readFileSync(join(world.root, 'made'), 'utf8').trim();
}

test.each([
  ['a new file', 'notes.txt'],
  ['an edit', 'a.txt'],
  ['an edit to an included file', '.env'],
])('%s made in a half-made worktree since the crash is saved', async (_, file) => {
  const world = new World();
  includeEnv(world);
  const path = await killedInSetup(world);
  world.sh(`echo mine >${file}; rm "$REPO/.openclaw/worktree-setup.sh"`, path);
  const { stderr } = await world.cli(['list']);
  const [, kept] = /is in (\S+) \(/.exec(stderr);
  expect(world.sh(`ls -A; cat ${file}`, kept)).toBe(`${file}\nmine`);
  expect(await expectSettled(world)).toEqual([]);
});

test('a commit made in a half-made worktree since the crash is pinned', async () => {
  const world = new World();
  const path = await killedInSetup(world);
  world.sh('git commit -q --allow-empty -m mine; cd ..; rm -rf task', path);
  const { stderr } = await world.cli(['list']);
  const [pin] = /refs\/coppice\/rescued\/\S+\w/.exec(stderr);
  expect(world.sh(`git log -1 --format=%s ${pin}`)).toBe('mine');
  expect(world.sh("git branch --format='%(refname:short)'")).toBe('main');
});
