import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { isAlive } from '../../../source/system/process-tree.ts';
import { picture } from '../../support/picture.ts';
import { World } from '../../support/world.ts';

async function expectNothingLeft(world, branches = 'main') {
  expect(world.sh("git branch --format='%(refname:short)'")).toBe(branches);
  expect(world.sh('git worktree list | wc -l')).toBe('1');
  expect(
    world.sh(
      'ls -A "$COPPICE_STATE_DIR"/worktrees/*/ "$COPPICE_STATE_DIR"/journal 2>/dev/null | grep -v : || true',
    ),
  ).toBe('');
  expect(await world.records()).toEqual([]);
}

test("it starts from origin's freshly fetched default branch, and changes nothing shared", async () => {
  const world = new World();
  world.addOrigin();
  world.sh(
    'git clone -q origin.git other; cd other; echo new >new.txt; git add .; git commit -qm new; git push -q',
    world.root,
  );
  const config = world.sh('cat .git/config');
  const record = await world.create('fix-1', { repoRoot: `${world.repo}/src` });
  const fingerprint = createHash('sha256')
    .update(`${world.repo}/.git\n${world.root}/origin.git`)
    .digest('hex')
    .slice(0, 16);
  expect(record).toEqual({
    id: expect.stringMatching(/^[0-9a-f-]{36}$/),
    name: 'fix-1',
    repoFingerprint: fingerprint,
    repoRoot: world.repo,
    path: `${world.state}/worktrees/${fingerprint}/fix-1`,
    branch: 'openclaw/fix-1',
    baseRef: 'origin/main',
    ownerKind: 'manual',
    createdAt: expect.any(Number),
    lastActiveAt: record.createdAt,
  });
  expect(world.sh('cat new.txt; git status --porcelain; git stash list', record.path)).toBe('new');
  expect(world.sh('cat .git/config')).toBe(config);
  expect(fs.statSync(world.state).mode & 0o777).toBe(0o700);
});

test('the default branch is found without origin/HEAD, and after the remote renames it', async () => {
  const world = new World();
  world.addOrigin();
  world.sh('git -C "$ROOT/origin.git" branch -m main trunk');
  expect((await world.create('stale')).baseRef).toBe('origin/trunk');
  world.sh('git remote set-head origin -d');
  expect((await world.create('unset')).baseRef).toBe('origin/trunk');
});

test('it says so when offline, and when the local branch is ahead', async () => {
  const world = new World();
  world.addOrigin();
  world.sh('git commit -q --allow-empty -m local');
  await world.create('online');
  expect(world.notices.join()).toContain('Local main has 1 commit that origin/main lacks');
  world.sh('rm -rf "$ROOT/origin.git"');
  expect((await world.create('offline')).baseRef).toBe('HEAD');
  expect(world.notices.join()).toContain('starting from local HEAD');
});

test('a fetch that hangs is ended with its process group', async () => {
  const world = new World();
  world.write(`${world.root}/ssh`, '#!/bin/sh\nsleep 600 & echo $! >"$ROOT/pid"; wait\n', 0o755);
  world.sh(
    'git remote add origin ssh://nowhere.invalid/x; git config core.sshCommand "$ROOT/ssh"; git config ssh.variant ssh',
  );
  world.configure('[create]\nfetch_timeout_seconds = 3');
  expect((await world.create()).baseRef).toBe('HEAD');
  expect(world.notices.join()).toContain('no answer in 3 s');
  await expect.poll(() => isAlive(Number(world.sh('cat "$ROOT/pid" || true')))).toBe(false);
});

test.each([
  ['feature', 'feature'],
  ['origin/main', 'main'],
  ['HEAD', 'main'],
  ['v1', undefined],
  ['main~0', undefined],
])('the base %s has the target %s', async (baseRef, target) => {
  const world = new World();
  world.addOrigin();
  world.sh('git branch feature; git tag feature; git tag v1');
  const { id } = await world.create('task', { baseRef });
  const shown = await world.call('worktrees.show', { id });
  expect([shown.baseRef, shown.status.target]).toEqual([baseRef, target]);
});

test.each(['no-such-ref', '--orphan', '-h', '', 'HEAD:a.txt', '^main', 'main..main'])(
  'the base %j is refused',
  async (baseRef) => {
    const world = new World();
    await expect(world.create('task', { baseRef })).rejects.toMatchObject({
      code: 'bad-ref',
      message: expect.stringContaining(`"${baseRef}"`),
    });
    await expectNothingLeft(world);
  },
);

test.each([
  ['openclaw/task', 'already exists'],
  ['openclaw', 'leaves no room'],
  ['openclaw/task/x', 'leaves no room'],
])('the existing branch %s is named and left alone', async (branch, cause) => {
  const world = new World();
  world.sh(`git branch ${branch}`);
  await expect(world.create()).rejects.toThrow(`"${branch}" ${cause}`);
  await expectNothingLeft(world, `main\n${branch}`);
});

test.each([
  [
    'a smudge filter',
    'git config filter.x.smudge false; git config filter.x.required true; echo "a.txt filter=x" >.git/info/attributes',
    'smudge',
  ],
  [
    'a missing git-lfs',
    'git config filter.x.process no-such-lfs; git config filter.x.required true; echo "a.txt filter=x" >.git/info/attributes',
    'no-such-lfs',
  ],
])('%s that fails leaves nothing', async (_, arrange, cause) => {
  const world = new World();
  world.sh(arrange);
  await expect(world.create()).rejects.toThrow(cause);
  await expectNothingLeft(world);
});

test('a repository with no commits, and a folder that is none, get clear errors', async () => {
  const world = new World();
  world.sh('git init -q empty', world.root);
  await expect(world.create('x', { repoRoot: `${world.root}/empty` })).rejects.toThrow('has no commits yet');
  await expect(world.create('x', { repoRoot: world.home })).rejects.toThrow(
    `${world.home} is not in a git repository`,
  );
  await expect(world.create('x', { repoRoot: `${world.root}/absent` })).rejects.toThrow('no such folder');
});

test.each([
  ['bare', 'git clone -q --bare "$REPO" it.git', 'it.git', 'it.git'],
  [
    '.bare',
    'git clone -q --bare "$REPO" it/.bare; echo "gitdir: ./.bare" >it/.git; git -C it worktree add -q main',
    'it/main',
    'it/.bare',
  ],
  ['mirror', 'git clone -q --mirror "$REPO" it.git', 'it.git', 'it.git'],
  ['linked', 'git -C "$REPO" worktree add -q "$ROOT/linked"', 'linked', 'my repo'],
  ['submodule', 'git init -q top; git -C top submodule -q add "$REPO" lib', 'top/lib/src', 'top/lib'],
  ['separate git folder', 'git clone -q --separate-git-dir=it.git "$REPO" it', 'it', 'it'],
  ['shallow', 'git clone -q --depth 1 "file://$REPO" it', 'it', 'it'],
  [
    'partial',
    'git -C "$REPO" config uploadpack.allowFilter true; git clone -q -n --filter=blob:none "file://$REPO" it',
    'it',
    'it',
  ],
  [
    'SHA-256',
    'git init -q --object-format=sha256 it; cd it; echo b >b.txt; git add .; git commit -qm x',
    'it',
    'it',
  ],
])('a %s repository works through a round trip', async (_, make, folder, root) => {
  const world = new World();
  world.sh(make, world.root);
  const { id, path, repoRoot } = await world.create('task', { repoRoot: `${world.root}/${folder}` });
  expect(repoRoot).toBe(`${world.root}/${root}`);
  expect(world.sh('echo e >>b.txt; git status --porcelain', path)).toBe('M b.txt');
  const before = picture(world, path);
  await world.call('worktrees.remove', { id });
  await world.call('worktrees.restore', { id });
  expect(picture(world, path)).toEqual(before);
});

test("a live name is reused, another owner's is refused, and a removed one is free", async () => {
  const world = new World();
  world.addShellAgent();
  const first = await world.create();
  expect(await world.create()).toEqual(first);
  await expect(world.call('sessions.create', { worktree: true, worktreeName: 'task' })).rejects.toThrow(
    'belongs to a manual worktree',
  );
  await world.call('worktrees.remove', { id: first.id });
  expect((await world.create()).id).not.toBe(first.id);
});

test('a missing .git file is noticed, although a parent repository would answer', async () => {
  const world = new World();
  const { id, path } = await world.create();
  world.sh('git init -q "$ROOT"; rm .git', path);
  expect((await world.call('worktrees.show', { id })).status).toMatchObject({
    state: 'broken',
    lossless: false,
  });
  await world.create();
  expect(world.sh('git rev-parse --show-toplevel', path)).toBe(path);
});

test('a folder deleted by hand comes back with its commits', async () => {
  const world = new World();
  const { id, path } = await world.create();
  world.sh('echo w >w; git add w; git commit -qm w; rm -rf "$PWD"', path);
  expect((await world.create()).id).toBe(id);
  expect(world.sh('cat w; git status --porcelain', path)).toBe('w');
});

test('many processes at once all succeed, each with ports of its own', async () => {
  const world = new World();
  world.addOrigin();
  const names = [...Array(12).keys()].map((n) => `p${n % 10}`);
  const results = await Promise.all(names.map((name) => world.json(['create', '--name', name])));
  expect(results.map(({ code }) => code)).toEqual(names.map(() => 0));
  const { worktrees } = await world.call('worktrees.status');
  expect(worktrees.map(({ status }) => status.port).sort()).toEqual(
    [...Array(10).keys()].map((n) => 20_000 + 10 * n),
  );
});

test("a hook's GIT_DIR and GIT_INDEX_FILE reach neither git nor scripts", async () => {
  const world = new World();
  world.addScript('setup', 'env | grep -E "^GIT_(DIR|INDEX)" >leaked.log; true');
  world.sh('echo s >s; git add s');
  const before = picture(world, world.repo);
  const { json } = await world.json(['create'], {
    env: { GIT_DIR: `${world.repo}/.git`, GIT_INDEX_FILE: `${world.repo}/.git/index` },
  });
  expect(world.sh('cat leaked.log; git status --porcelain', json.path)).toBe('');
  expect(picture(world, world.repo)).toEqual(before);
});

test.each([
  [
    'fails',
    'git commit -q --allow-empty -m half; seq 100; echo database is down >&2; exit 7',
    /exited with code 7:\n[\s\S]*database is down/,
  ],
  ['times out', 'echo waiting; sleep 600', /timed out/],
])('a setup script that %s leaves nothing', async (what, body, message) => {
  const world = new World();
  if (what === 'times out') world.configure('[scripts]\ntimeout_seconds = 3');
  world.addScript('setup', body);
  await expect(world.create()).rejects.toThrow(message);
  await expectNothingLeft(world);
});

test('Ctrl-C during setup ends its processes and leaves nothing', async () => {
  const world = new World();
  world.addScript('setup', 'sleep 600 & echo "pid $!"; wait');
  const { child, output, finished } = world.start(['create', '--json']);
  await expect.poll(() => output.stderr).toMatch(/pid \d+\n/);
  process.kill(-child.pid, 'SIGINT');
  expect(JSON.parse((await finished).stdout).error.code).toBe('interrupted');
  expect(isAlive(Number(/pid (\d+)/.exec(output.stderr)[1]))).toBe(false);
  await expectNothingLeft(world);
});
