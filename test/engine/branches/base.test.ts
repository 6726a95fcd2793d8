import { expect, test } from 'vitest';
import { layoutOf } from '../../../source/store/layout.ts';
import { Registry } from '../../../source/store/registry.ts';
import { World } from '../../support/world.ts';

const entryOf = (world, id) => new Registry(layoutOf(world.state)).get('worktrees', id);
const branchesOf = (world) => world.call('worktrees.branches', { repoRoot: world.repo });

/** Gives a branch of the bare repository `remote` a commit that nobody has fetched. */
function advance(world, remote, branch = 'main') {
  world.sh(`export GIT_DIR="$ROOT/${remote}.git"
    git update-ref refs/heads/${branch} "$(git commit-tree -p main -m ${remote} 'main^{tree}')"`);
}

function addRemote(world, name) {
  world.sh(
    `git clone -q --bare . "$ROOT/${name}.git"; git remote add ${name} "$ROOT/${name}.git"; git fetch -q ${name}`,
  );
}

test('the base comes from the remote that the default branch tracks', async () => {
  const world = new World();
  addRemote(world, 'company');
  expect((await world.create('only')).baseRef).toBe('company/main');
  world.addOrigin();
  world.sh('git branch -qu company/main main');
  advance(world, 'company');
  const { baseRef, path } = await world.create('fork');
  expect([baseRef, world.sh('git log -1 --format=%s', path)]).toEqual(['company/main', 'company']);
  expect((await branchesOf(world)).branches.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['main', 'company/main', 'origin/main']),
  );
});

test('among remotes that nothing tracks, none is guessed', async () => {
  const world = new World();
  addRemote(world, 'one');
  addRemote(world, 'two');
  expect((await world.create()).baseRef).toBe('HEAD');
  expect(world.notices.join()).toContain('tracks none of the remotes (one, two)');
});

test("a change of the remote's default branch is followed and told once, unless git is set not to", async () => {
  const world = new World();
  world.addOrigin();
  world.sh(`cd "$ROOT/origin.git"; git branch develop; git symbolic-ref HEAD refs/heads/develop`);
  world.sh('git config remote.origin.followRemoteHEAD never');
  expect((await world.create('pinned')).baseRef).toBe('origin/main');
  world.sh('git config --unset remote.origin.followRemoteHEAD');
  expect((await world.create('first')).baseRef).toBe('origin/develop');
  const second = await world.create('second');
  expect(entryOf(world, second.id)).toMatchObject({ target: 'develop', targetCommit: null });
  expect(world.notices.filter((text) => text.includes('default branch'))).toEqual([
    'warning: The default branch of origin is now develop, no longer main.',
  ]);
  expect((await branchesOf(world)).defaultBranch).toBe('origin/develop');
});

test('a base that differs from its counterpart says so, in either direction', async () => {
  const world = new World();
  world.addOrigin();
  const told = async (name, baseRef?) => {
    world.notices.length = 0;
    await world.create(name, { baseRef });
    return world.notices.filter((text) => !text.startsWith('progress'));
  };
  expect(await told('same', 'main')).toEqual([]);
  advance(world, 'origin');
  expect(await told('fresh')).toEqual([
    'info: Starting from origin/main, which has 1 commit that local main lacks.',
  ]);
  const behind =
    'warning: origin/main has 1 commit that local main lacks; --base-ref origin/main would start from there.';
  expect(await told('stale', 'main')).toEqual([behind]);
  world.sh('git commit -q --allow-empty -m a; git commit -q --allow-empty -m b');
  expect(await told('head', 'HEAD')).toEqual([
    behind,
    'info: Starting from local main, which has 2 commits that origin/main lacks.',
  ]);
  expect(await told('remote', 'origin/main')).toContain(
    'warning: Local main has 2 commits that origin/main lacks; --base-ref main would start from there.',
  );
});

test('a session builds on what was merged locally, as a run does', async () => {
  const world = new World();
  world.addOrigin();
  world.addShellAgent();
  world.sh('git commit -q --allow-empty -m merged');
  await world.call('sessions.create', { worktree: true });
  expect((await world.records()).map(({ baseRef }) => baseRef)).toEqual(['main']);
});

test('a base that is only on remotes is suggested by its full names', async () => {
  const world = new World();
  world.sh('git branch fix/it');
  world.addOrigin();
  addRemote(world, 'upstream');
  world.sh('git branch -D fix/it');
  await expect(world.create('task', { baseRef: 'fix/it' })).rejects.toMatchObject({
    code: 'bad-ref',
    hint: 'Use --base-ref origin/fix/it or upstream/fix/it.',
  });
});

test("only an adopted worktree's target is a guess", async () => {
  const world = new World();
  world.sh('git worktree add -q -b theirs "$ROOT/theirs"');
  const adopted = await world.call('worktrees.adopt', { path: `${world.root}/theirs` });
  const targetCommit = world.sh('git rev-parse main');
  expect(entryOf(world, adopted.id)).toMatchObject({ target: 'main', targetGuessed: true, targetCommit });
  const made = entryOf(world, (await world.create()).id);
  expect([made.targetGuessed, made.targetCommit]).toEqual([undefined, targetCommit]);
});
