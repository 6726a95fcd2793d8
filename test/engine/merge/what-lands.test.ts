import { expect, test } from 'vitest';
import { committed } from '../../support/committed.ts';
import { World } from '../../support/world.ts';

const merge = (world, { id }, options = {}) => world.call('worktrees.merge', { id, ...options });
const OOPS = 'echo secret >key; git add key; git commit -qm oops';

test.each([
  ['reset', 'git reset -q --hard HEAD^', {}],
  ['amended', 'git rm -q key; git commit -q --amend --allow-empty -m mended', {}],
  ['renamed and reset', 'git branch -m trunk; git reset -q --hard HEAD^', { into: 'trunk' }],
])('once the target is %s, a dropped commit is refused or left out', async (_, drop, options) => {
  const world = new World();
  world.sh(OOPS);
  const task = await committed(world, 'task', 'echo x >x');
  world.sh(drop);
  await expect(merge(world, task, options)).rejects.toThrow(/bring back 1 commit \(\w+ "oops"\)/);
  expect((await merge(world, task, { ...options, squash: true })).files).toEqual(['x']);
  expect(world.sh('git log --format=%B')).not.toContain('oops');
  expect(world.notices.join()).toContain('leaves out 1 commit');
});

test('a commit that a forced push took away is dropped; one that is only not pulled is named', async () => {
  const world = new World();
  world.sh(OOPS);
  world.addOrigin();
  world.sh('git reset -q --hard HEAD^');
  const task = await committed(world, 'task', 'echo x >x');
  expect((await merge(world, task, { dryRun: true })).files).toEqual(['key', 'x']);
  expect(world.notices.join()).toMatch(/new to main too: .*"oops"\)/);
  world.sh('git push -qf origin main');
  await expect(merge(world, task)).rejects.toThrow('bring back');
});

test('a dropped commit that the worktree took in later is refused, until it is rebased as the hint says', async () => {
  const world = new World();
  const task = await committed(world, 'task', 'echo x >x');
  world.sh(OOPS);
  world.sh('git rebase -q main', task.path);
  world.sh('git reset -q --hard HEAD^');
  const { hint } = await merge(world, task).catch((error) => error);
  expect(hint).toContain('--rebase');
  expect((await merge(world, task, { rebase: true })).files).toEqual(['x']);
});

test("the worktree's own work can be merged again after a reset", async () => {
  const world = new World();
  const task = await committed(world, 'task', 'echo x >x');
  await merge(world, task, { keep: true });
  world.sh('git commit -q --allow-empty -m later; git reset -q --hard HEAD~2');
  expect((await merge(world, task)).files).toEqual(['x']);
});

test.each([
  ['git branch -m main trunk', 'renamed to trunk'],
  ['git switch -qc trunk; git branch -qD main', 'deleted'],
])('after "%s" the target is made anew only when asked', async (change, cause) => {
  const world = new World();
  world.addOrigin();
  const task = await committed(world, 'task', 'echo x >x');
  world.sh(change);
  await expect(merge(world, task)).rejects.toThrow(cause);
  expect(world.sh('git branch --list main')).toBe('');
  await merge(world, task, { into: 'main' });
  expect(world.notices.join()).toContain('creates it from origin/main');
});

test('a guessed target is named', async () => {
  const world = new World();
  world.sh('git worktree add -q ../mine; cd ../mine; touch x; git add x; git commit -qm x');
  await world.cli(['adopt', `${world.root}/mine`]);
  await merge(world, (await world.records())[0], { dryRun: true });
  expect(world.notices.join()).toContain('main is a guess');
});

test('a link that stands in for an ignored folder is not committed, nor squashed once an agent has', async () => {
  const world = new World();
  world.addScript('setup', 'ln -s "$OPENCLAW_SOURCE_TREE_PATH/node_modules" node_modules');
  const [left, added] = [await world.create('left'), await committed(world, 'added', 'echo y >y')];
  world.sh('echo x >x', left.path);
  expect((await merge(world, left, { commit: 'x' })).files).toEqual(['x']);
  await expect(merge(world, added, { squash: true })).rejects.toThrow('provisioned for it: node_modules');
  await merge(world, added, { dryRun: true });
  expect(world.notices.join()).toContain('The merge adds that to main');
});

test("the check does not find the source checkout's tools", async () => {
  const world = new World();
  world.write(`${world.repo}/node_modules/.bin/from-source`, '#!/bin/sh\n', 0o755);
  Object.assign(world.env, {
    PATH: `${world.repo}/node_modules/.bin:${world.env.PATH}`,
    VIRTUAL_ENV: `${world.repo}/.venv`,
  });
  world.addScript('check', 'test -z "$VIRTUAL_ENV" && ! command -v from-source');
  expect((await merge(world, await committed(world, 'task', 'echo x >x'))).outcome).toBe('merged');
});

test('conflicts count what has been fetched and not pulled', async () => {
  const world = new World();
  world.addOrigin();
  const { id } = await committed(world, 'task', 'echo agent >a.txt');
  world.sh('echo other >a.txt; git commit -qam other; git push -q origin main; git reset -q --hard HEAD^');
  expect((await world.call('worktrees.conflicts')).withTarget).toEqual([{ id, files: ['a.txt'] }]);
});

test("a dev server's cache at the old path does not block undo", async () => {
  const world = new World();
  world.sh('echo .next >>.gitignore; git commit -qam ignore');
  const task = await committed(world, 'task', 'echo x >x');
  await merge(world, task);
  world.write(`${task.path}/.next/cache/trace`, '1');
  await world.call('worktrees.undo', { id: task.id });
  expect(world.sh('git log -1 --format=%s main; cat x', task.path)).toBe('ignore\nx');
});

test('where case is ignored, --commit puts a new file in the folder that git has', async () => {
  const world = new World();
  const task = await world.create();
  // A hard link stands for one file under two spellings.
  world.sh(
    'git config core.ignorecase true; mkdir -p Src; echo n >Src/new; test -e src/new || ln Src/new src/new',
    task.path,
  );
  expect((await merge(world, task, { commit: 'new' })).files).toEqual(['src/new']);
});
