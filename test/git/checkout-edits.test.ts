import { expect, test } from 'vitest';
import { revealEditsDuringCheckout } from '../../source/git/checkout-edits.ts';
import { Git } from '../../source/git/git.ts';
import { World } from '../support/world.ts';

const LONG = `src/${'n'.repeat(200)}`;

test.each([
  ['a plain index', '', ''],
  ['an index with shared prefixes', '', 'git update-index --index-version 4'],
  ['an index with extended flags', '', 'git update-index --skip-worktree a.txt'],
  ['a split index', '', 'git update-index --split-index'],
  ['SHA-256', '--object-format=sha256', ''],
])('an edit that git is blind to is revealed in %s', async (_, format, reshape) => {
  const world = new World();
  // Times are set by hand, so that all happens in one second that is long past.
  const commit = world.sh(`rm -rf .git; git init -q ${format}; git config core.trustctime false
    echo long >${LONG}; echo old >z.txt; touch -d 2020-01-01T00:00:00.25 a.txt b.txt z.txt src/*
    git add -A; git commit -qm first; ${reshape}
    git rev-parse HEAD`);
  const checkout = { folder: world.repo, indexFile: `${world.repo}/.git/index`, commit };
  const git = Git.using(world.env).in(world.repo);
  expect(await revealEditsDuringCheckout(git, checkout)).toBe(false);

  // Git sees another size by itself.
  world.sh('echo longer >z.txt; touch -d 2020-01-01T00:00:00.2501 z.txt');
  expect(await revealEditsDuringCheckout(git, checkout)).toBe(false);

  world.sh('echo new >z.txt; touch -d 2020-01-01T00:00:00.2501 z.txt');
  expect(await revealEditsDuringCheckout(git, checkout)).toBe(true);
  expect(world.sh('git status --short')).toBe('M z.txt');
});

test('entries from before the checkout are passed over, whatever their length', async () => {
  const world = new World();
  const commit = world.sh(`git config core.trustctime false; echo long >${LONG}; echo old >z.txt
    touch -d 2020-01-01T00:00:00.25 a.txt b.txt src/*; touch -d 2021-01-01T00:00:00.25 z.txt
    git add -A; git commit -qm more; git update-index --skip-worktree a.txt
    echo new >z.txt; touch -d 2021-01-01T00:00:00.5 z.txt; git rev-parse HEAD`);
  const openSince = Date.parse('2020-06-01');
  const checkout = { folder: world.repo, indexFile: `${world.repo}/.git/index`, commit, openSince };
  expect(await revealEditsDuringCheckout(Git.using(world.env).in(world.repo), checkout)).toBe(true);
  expect(world.sh('git status --short')).toBe('M z.txt');
});

test('what a split index has replaced does not come back', async () => {
  const world = new World();
  const commit =
    world.sh(`touch -d 2020-01-01T00:00:00.25 a.txt b.txt; git update-index --refresh --split-index
    echo staged >a.txt; touch -d 2020-01-01T00:00:00.5 a.txt b.txt
    git config splitIndex.maxPercentChange 100; git add a.txt; git update-index --assume-unchanged b.txt
    git rev-parse HEAD`);
  const before = world.sh('git ls-files -sv');
  const checkout = { folder: world.repo, indexFile: `${world.repo}/.git/index`, commit };
  await revealEditsDuringCheckout(Git.using(world.env).in(world.repo), checkout);
  expect(world.sh('git ls-files -sv')).toBe(before);
});
