import { expect, test } from 'vitest';
import { Git } from '../../source/git/git.ts';
import { findRepository } from '../../source/git/repository.ts';
import { repositoryName } from '../../source/model/status-text.ts';
import { testWithGit } from '../support/needs.ts';
import { World } from '../support/world.ts';

const find = (world, folder) => findRepository(Git.using(world.env), folder);
const EXPLICIT = 'git config --global safe.bareRepository explicit';

test.each([
  ['its checkout', 'git clone -q --bare "$REPO" p.git; git -C p.git worktree add -q ../main main', 'main'],
  ['the repository itself', 'git clone -q --bare "$REPO" p.git', 'p.git'],
  ['a .bare layout', 'git clone -q --bare "$REPO" p/.bare; echo "gitdir: ./.bare" >p/.git', 'p/.bare'],
])('a bare repository that must be named outright works from %s', async (_, layout, folder) => {
  const world = new World();
  world.sh(`${layout}; ${EXPLICIT}`, world.root);
  const { id, path, repoRoot } = await world.create('task', { repoRoot: `${world.root}/${folder}` });
  expect(world.notices.filter((text) => text.startsWith('warning'))).toEqual([]);
  expect(repositoryName(repoRoot)).toBe('p');
  world.write(`${path}/new.txt`, 'new\n');
  expect((await world.call('worktrees.status', { repoRoot })).worktrees[0].status.state).toBe('dirty');
  expect((await world.call('worktrees.branches', { repoRoot })).defaultBranch).toBe('main');
  await world.call('worktrees.remove', { id });
  await world.call('worktrees.restore', { id });
  await world.call('worktrees.merge', { id, commit: 'Add' });
  expect(world.sh(`git --git-dir "${repoRoot}" show main:new.txt`)).toBe('new');
  await world.call('worktrees.undo', { id });
  expect(world.sh(`git --git-dir "${repoRoot}" log --format=%s main`)).toBe('first');
});

test('a bare repository that came as the files of another stays shut, as the setting means it to', async () => {
  const world = new World();
  world.sh(
    `git clone -q --bare . outer.git; git clone -q --bare . outer.git/inner.git; git add -A; ${EXPLICIT}`,
  );
  for (const folder of ['outer.git', 'outer.git/refs', 'outer.git/inner.git'])
    await expect(find(world, `${world.repo}/${folder}`)).rejects.toThrow(/among the files of another/);
});

testWithGit('2.45')(
  "a bare reftable repository takes its scripts from the default branch's checkout",
  async () => {
    const world = new World();
    world.sh(
      `git clone -q --bare --ref-format=reftable "$REPO" p.git; cd p.git
    git worktree add -q -b aside ../aside; git worktree add -q ../main main`,
      world.root,
    );
    expect((await find(world, `${world.root}/p.git`)).sourceRoot).toBe(`${world.root}/main`);
  },
);

test.each([
  ['git clone -q "$REPO" "$1"', 'a\nb'],
  ['git clone -q "$REPO" "$1"', 'ends\n'],
  ['git clone -q --bare "$REPO" "$1"', 'a\nb.git'],
])('a line break in the path is refused by its true name: %s, %j', async (clone, name) => {
  const world = new World();
  const repoRoot = `${world.root}/${name}`;
  world.sh(`set -- '${name}'; ${clone}`, world.root);
  await expect(world.create('task', { repoRoot })).rejects.toMatchObject({
    code: 'refused',
    message: expect.stringContaining(`${JSON.stringify(repoRoot)} has a line break`),
  });
  expect(await world.records()).toEqual([]);
});

test('a line break further in does no harm', async () => {
  const world = new World();
  world.write(`${world.repo}/a\nb/file`, '');
  expect((await find(world, `${world.repo}/a\nb`)).root).toBe(world.repo);
});

test.each([
  ['git worktree add -q ../from; mv "$REPO" "$ROOT/moved"', /no longer where it was/, /doctor --fix/],
  ['git clone -q . ../from; echo "[oops" >>../from/.git/config', /mistake in git's config/, /Correct/],
  [
    'git clone -q . ../from; printf "[core]\nrepositoryformatversion=1\n[extensions]\nlater=1\n" >>../from/.git/config',
    /too old to read/,
    /newer git/,
  ],
])('a repository that git cannot open is not called none: %s', async (damage, state, step) => {
  const world = new World();
  world.sh(damage);
  await expect(find(world, `${world.root}/from`)).rejects.toMatchObject({
    message: expect.stringMatching(state),
    hint: expect.stringMatching(step),
  });
});

test.each([
  ['/code/shop', 'shop'],
  ['/code/shop.git', 'shop'],
  ['/code/shop/.git', 'shop'],
  ['/code/shop/.bare', 'shop'],
  ['/code/shop.git/.bare', 'shop'],
  ['/home/me/.dotfiles', '.dotfiles'],
  ['/.bare', '/.bare'],
])('%s is called %s', (root, name) => {
  expect(repositoryName(root)).toBe(name);
});
