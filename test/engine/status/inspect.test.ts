import { expect, test } from 'vitest';
import { picture } from '../../support/picture.ts';
import { World } from '../../support/world.ts';

const statusOf = async (world, id) => (await world.call('worktrees.show', { id })).status;

test('status, diff and commits cover all the work since the base, and touch nothing', async () => {
  const world = new World();
  const { id, path } = await world.create();
  world.sh(
    'echo w >w; git add w; git commit -qm work; echo s >s; git add s; sed -i.log 1d a.txt; seq 3 >new',
    path,
  );
  world.sh('echo m >m; git add m; git commit -qm main');
  const [before, objects] = [picture(world, path), world.sh('git count-objects')];
  expect(await statusOf(world, id)).toMatchObject({
    state: 'dirty',
    changes: { staged: 1, unstaged: 1, untracked: 1, conflicted: 0, insertions: 5, deletions: 1 },
    ahead: 1,
    behind: 1,
    unpushed: 1,
    lossless: false,
  });
  const diff = await world.call('worktrees.diff', { id });
  expect(diff.files.map(({ path, change }) => `${change} ${path}`)).toEqual([
    'modified a.txt',
    'added new',
    'added s',
    'added w',
  ]);
  expect(diff.patch).toContain('+++ b/new\n@@ -0,0 +1,3 @@\n+1\n+2\n+3\n');
  expect((await world.call('worktrees.commits', { id })).commits).toMatchObject([{ subject: 'work' }]);
  expect([picture(world, path), world.sh('git count-objects')]).toEqual([before, objects]);

  await world.call('worktrees.remove', { id });
  expect((await world.call('worktrees.diff', { id })).files).toEqual(diff.files);
  expect(await statusOf(world, id)).toMatchObject({
    state: 'removed',
    kept: [{ path: 'a.txt.log' }],
    removalReason: 'requested',
  });
});

test("upstream commits that the local target lacks are not the worktree's own", async () => {
  const world = new World();
  world.sh('echo u >u; git add u; git commit -qm upstream');
  world.addOrigin();
  world.sh('git reset -q --hard HEAD^');
  const { id, path } = await world.create();
  expect(await statusOf(world, id)).toMatchObject({
    ahead: 0,
    unpushed: 0,
    lossless: true,
    changes: { insertions: 0 },
  });
  world.sh('git commit -q --allow-empty -m own; git push -q origin HEAD', path);
  expect(await statusOf(world, id)).toMatchObject({ ahead: 1, unpushed: 0, lossless: true });
});

test.each([
  ['merged', 'git merge -q --no-ff --no-edit openclaw/task', 'merged'],
  ['squashed', 'git merge -q --squash openclaw/task; git commit -qm squash', 'squash-merged'],
  [
    'squashed and changed again',
    'git merge -q --squash openclaw/task; git commit -qm squash; echo later >a.txt; git commit -qam later',
    'squash-merged',
  ],
  [
    'squashed and reverted',
    'git merge -q --squash openclaw/task; git commit -qm squash; git revert --no-edit HEAD',
    undefined,
  ],
  ['half taken', 'git checkout -q openclaw/task a.txt; git commit -qm half', undefined],
  [
    'taken with other indentation',
    'git merge -q --squash openclaw/task; echo " first" >a.txt; git commit -qam near',
    undefined,
  ],
])('a branch that was %s elsewhere', async (_, land, merged) => {
  const world = new World();
  const { id, path } = await world.create();
  world.sh('echo first >a.txt; git commit -qam one; echo second >b.txt; git commit -qam two', path);
  world.sh(land);
  const status = await statusOf(world, id);
  expect([status.merged, status.lossless]).toEqual([merged, merged !== undefined]);
});

test('an ID is an id, its start, a name, a branch or a path, and an ambiguous one lists the candidates', async () => {
  const world = new World();
  const { id, path } = await world.create();
  for (const reference of [id, id.slice(0, 6), 'task', 'openclaw/task', path, `${path}/src`]) {
    expect((await world.call('worktrees.get', { id: reference })).id).toBe(id);
  }
  expect((await world.json(['path', '.'], { cwd: `${path}/src` })).json).toEqual({ id, path });
  await expect(world.call('worktrees.get', { id: 'tsak' })).rejects.toMatchObject({
    code: 'not-found',
    hint: 'Did you mean "task"?',
  });
  expect((await world.json(['remove', './typo'], { cwd: path })).json.error.code).toBe('not-found');
  await expect(world.call('worktrees.get', { id: '' })).rejects.toMatchObject({ code: 'not-found' });
  world.sh('git clone -q "$REPO" "$ROOT/other"');
  const twin = await world.create('task', { repoRoot: `${world.root}/other` });
  await expect(world.call('worktrees.get', { id: 'task' })).rejects.toThrow(
    new RegExp(`${id}[^]*${twin.id}`),
  );
  expect((await world.records()).map((record) => record.id)).toEqual([twin.id, id]);
  expect((await world.call('worktrees.list', { repoRoot: world.repo })).worktrees).toMatchObject([{ id }]);
  expect((await world.call('worktrees.list', { ownerKind: 'session' })).worktrees).toEqual([]);
});

test('branches qualifies remote-only names and never fetches', async () => {
  const world = new World();
  world.sh('git branch feature-a');
  world.addOrigin();
  world.sh('git branch -qD feature-a; git switch -qc local; git -C "$ROOT/origin.git" branch unfetched');
  expect(await world.call('worktrees.branches', { repoRoot: world.repo })).toEqual({
    branches: [
      { name: 'main', kind: 'local' },
      { name: 'local', kind: 'local' },
      { name: 'origin/feature-a', kind: 'remote' },
    ],
    defaultBranch: 'main',
    headBranch: 'local',
  });
});

test('an unmanaged worktree is mentioned, and once adopted is managed where it is', async () => {
  const world = new World();
  const path = `${world.root}/Hot Fix`;
  world.sh(
    `git worktree add -q -b hotfix "${path}"; cd "${path}"; echo w >w; git add w; git commit -qm w; echo x >.env; echo d >dirty`,
  );
  const before = picture(world, path);
  expect((await world.call('worktrees.status', { nearby: world.repo })).unmanaged).toEqual([
    { path, repoRoot: world.repo, branch: 'hotfix' },
  ]);
  await expect(world.call('worktrees.adopt', { path: world.repo })).rejects.toThrow('main checkout');

  const record = await world.call('worktrees.adopt', { path });
  expect(record).toMatchObject({ name: 'hot-fix', path, branch: 'hotfix', ownerKind: 'manual' });
  expect(await world.call('worktrees.adopt', { path })).toEqual(record);
  expect(await world.call('worktrees.status')).toMatchObject({
    unmanaged: [],
    worktrees: [{ status: { target: 'main', ahead: 1 } }],
  });
  expect(await world.call('worktrees.remove', { id: record.id, details: true })).toMatchObject({
    keptBranch: { name: 'hotfix' },
  });
  await world.call('worktrees.restore', { id: record.id });
  expect(picture(world, path)).toEqual(before);
});

test('a worktree stays locked until its last visitor leaves', async () => {
  const world = new World();
  const { id } = await world.create();
  const visits = [await world.call('worktrees.enter', { id }), await world.call('worktrees.enter', { id })];
  for (const { visitId } of visits) {
    expect(world.sh('git worktree list --porcelain')).toContain(`locked openclaw pid=${process.pid}`);
    await expect(world.call('worktrees.remove', { id, force: true })).rejects.toMatchObject({
      code: 'locked',
    });
    await world.call('worktrees.leave', { visitId });
  }
  expect(world.sh('git worktree list --porcelain')).not.toContain('locked');
});

test('a renamed branch names its worktree, and is the one listed', async () => {
  const world = new World();
  const { path } = await world.create();
  world.sh('git branch -m feature/x', path);
  expect((await world.cli(['path', 'feature/x'])).stdout.trim()).toBe(path);
  expect((await world.cli(['list', '--status'])).stdout).toContain('feature/x');
});

test('with no target, a commit on the branch that it switched to is at stake', async () => {
  const world = new World();
  world.sh('git tag v1');
  const { path } = await world.create('task', { baseRef: 'v1' });
  world.sh('git switch -qc mine; git commit -q --allow-empty -m mine', path);
  expect((await world.cli(['remove', 'task', '--if-lossless'])).code).toBe(3);
  world.sh('git merge -q mine');
  expect((await world.cli(['remove', 'task', '--if-lossless'])).code).toBe(0);
});
