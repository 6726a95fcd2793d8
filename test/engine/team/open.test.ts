import fs from 'node:fs';
import { expect, test } from 'vitest';
import { colleague, refusal } from '../../support/colleague.ts';
import { World } from '../../support/world.ts';

const open = (world, params) => world.call('worktrees.open', { repoRoot: world.repo, ...params });
const formatOf = (world) => JSON.parse(fs.readFileSync(`${world.state}/registry.json`, 'utf8')).version;

test("a branch is named by --branch, else the repository's template, else config.toml's", async () => {
  const world = new World();
  world.configure('[create]\nbranch_template = "{user}/{agent}/{name}"');
  expect((await world.create('a')).branch).toBe('tester/manual/a');
  world.write(`${world.repo}/.coppice.toml`, '\ufeff[create]\r\n\r\nbranch_template = "feature/{name}"\r\n');
  expect((await world.create('b')).branch).toBe('feature/b');
  const create = (branch) => world.call('worktrees.create', { repoRoot: world.repo, branch });
  expect([(await create('fix/A_1')).name, (await create('fix-a-1')).name]).toEqual(['fix-a-1', 'fix-a-1-2']);
  for (const branch of ['-f', 'a b', 'a..b', 'HEAD', '', 'refs/heads/x', '@{-1}'])
    expect([(await refusal(create(branch))).code, (await refusal(open(world, { branch }))).code]).toEqual([
      'invalid-name',
      'invalid-name',
    ]);
  expect((await refusal(create('main'))).text).toContain('coppice open main');
  for (const template of ['fixed', '{nmae}/{name}', 'a b/{name}']) {
    world.write(`${world.repo}/.coppice.toml`, `[create]\nbranch_template = "${template}"`);
    expect((await refusal(world.create('c'))).text).toContain('.coppice.toml: create.branch_template');
  }
  expect(formatOf(world)).toBe(1);
});

test('a branch that we did not make outlives a rollback, a removal, a merge and a purge', async () => {
  const world = new World();
  world.addScript('setup', 'test ! -e "$ROOT/fail"');
  const tip = world.sh(
    'git switch -qc theirs; echo x >x; git add x; git commit -qm x; git switch -q main; git rev-parse theirs',
  );
  world.sh('touch "$ROOT/fail"');
  expect((await refusal(open(world, { branch: 'theirs' }))).code).toBe('script-failed');
  world.sh('rm "$ROOT/fail"; test ! -e "$COPPICE_STATE_DIR/rescued"');
  const { id } = await open(world, { branch: 'theirs' });
  expect([formatOf(world), (await open(world, { branch: 'theirs' })).id]).toEqual([2, id]);
  expect((await world.call('worktrees.remove', { id, details: true })).keptBranch.name).toBe('theirs');
  await world.call('worktrees.restore', { id });
  world.sh('git commit -q --allow-empty -m moved');
  expect(await world.call('worktrees.merge', { id, rebase: true })).toMatchObject({
    files: ['x'],
    removed: true,
  });
  await world.call('worktrees.purge', { id });
  expect([world.sh('git rev-parse theirs'), formatOf(world)]).toEqual([tip, 1]);
  expect((await refusal(open(world, { branch: 'main' }))).text).toContain(world.repo);
});

test("a new branch never hides a remote's, and one that only shares its name is remarked on", async () => {
  const world = new World();
  world.addOrigin();
  world.sh('git push -q origin main:topic');
  const create = (branch) => world.call('worktrees.create', { repoRoot: world.repo, branch });
  expect((await refusal(create('origin/topic'))).text).toContain('coppice open origin/topic');
  expect((await create('origin/mine')).branch).toBe('origin/mine');
  await create('topic');
  expect(world.notices.join()).toContain('topic is a new branch, with nothing of origin/topic');
});

test('a name that has gone to a branch of the user is not deleted with the worktree', async () => {
  const world = new World();
  const [ours, reused] = [await world.create('a', { branch: 'a' }), await world.create('b', { branch: 'b' })];
  world.sh('git branch -m b elsewhere; git branch b', reused.path);
  for (const { id } of [ours, reused]) await world.call('worktrees.remove', { id });
  expect(world.sh('git branch --format="%(refname:short)"')).toBe('b\nelsewhere\nmain');
});

test("a remote's branch is fetched and tracked, and offline the last fetch answers", async () => {
  const world = new World();
  world.addOrigin();
  world.addShellAgent();
  colleague(world, 'topic', 'touch topic');
  world.sh('git remote add second "$ROOT/origin.git"');
  expect((await refusal(open(world, { branch: 'topic' }))).code).toBe('ambiguous');
  world.sh('git remote remove second');
  const { worktree } = await world.call('sessions.create', { worktree: true, worktreeBranch: 'topic' });
  expect(world.sh('git rev-parse --abbrev-ref @{u}; ls topic', worktree.path)).toBe('origin/topic\ntopic');
  expect((await world.call('worktrees.diff', { id: worktree.id })).files).toMatchObject([{ path: 'topic' }]);
  colleague(world, 'other', 'touch other');
  world.sh('git fetch -q; mv "$ROOT/origin.git" "$ROOT/gone"');
  expect((await open(world, { branch: 'origin/other' })).branch).toBe('other');
  expect(world.notices.join()).toContain('as it was last fetched');
  expect((await refusal(open(world, { branch: 'nowhere' }))).code).toBe('unavailable');
});

test("a stranger's pull request gets no secret and runs nothing, until it is trusted", async () => {
  const world = new World();
  for (const kind of ['setup', 'check', 'teardown']) world.addScript(kind, `echo ${kind} >>"$ROOT/ran"`);
  world.sh('echo secret >.env; echo .env >.worktreeinclude; git config core.hooksPath hooks; : >"$ROOT/ran"');
  world.addOrigin();
  const hooks = ['pre-commit', 'post-checkout', 'post-index-change', 'reference-transaction'];
  const plant = hooks.map((hook) => `printf '#!/bin/sh\\necho hook >>"$ROOT/ran"' >hooks/${hook}`).join('; ');
  colleague(world, 'fork', `mkdir hooks; ${plant}; chmod +x hooks/*`, 'refs/merge-requests/7/head');
  expect((await refusal(open(world, { pr: 8 }))).code).toBe('not-found');
  const { id, path, branch } = await open(world, { pr: 7 });
  await world.call('worktrees.remove', { id });
  await world.call('worktrees.restore', { id });
  const stacked = await world.create('stacked', { baseRef: branch });
  world.sh('touch more', path);
  expect((await world.call('worktrees.merge', { id, commit: 'More' })).outcome).toBe('check-failed');
  expect((await refusal(world.call('worktrees.push', { id }))).text).toContain('--trust');
  const secrets = () => [path, stacked.path].map((folder) => fs.existsSync(`${folder}/.env`));
  expect([world.sh('cat "$ROOT/ran"'), secrets()]).toEqual(['', [false, false]]);
  expect((await open(world, { pr: 7, trust: true })).id).toBe(id);
  expect([world.sh('grep setup "$ROOT/ran"'), secrets()]).toEqual(['setup', [true, false]]);
});
