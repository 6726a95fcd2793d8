import { expect, test } from 'vitest';
import { testWith } from '../../support/needs.ts';
import { AGE_INDEX, isInGit, roundTrip, worktreeWith } from './round-trip.ts';

const attributes = (line) => `echo '${line}' >.gitattributes; git add .; git commit -qm attributes`;

test.each(
  Object.entries({
    'mixed line endings under autocrlf=input': {
      source: 'git config core.autocrlf input',
      work: String.raw`printf 'one\r\ntwo\r\nthree\r\n' >a.txt; printf 'x\r\ny\n' >new.txt`,
    },
    'untouched and edited files under autocrlf=true': {
      source: 'git config core.autocrlf true',
      work: String.raw`printf 'unix\n' >b.txt; printf 'dos\r\n' >new.txt`,
    },
    'autocrlf turned on after the checkout': { work: 'git config core.autocrlf true' },
    'an edited .gitattributes': {
      source: attributes('*.txt eol=crlf'),
      work: `echo 'a.txt eol=crlf' >.gitattributes; ${AGE_INDEX}`,
    },
    'a new .gitattributes': { work: `echo '*.txt eol=crlf' >.gitattributes` },
    'a filter that strips content': {
      source: `git config filter.strip.clean 'sed /result/d'; ${attributes('a.txt filter=strip')}`,
      work: 'echo result >>a.txt; git add a.txt',
    },
    'keywords and another encoding': {
      source: `echo '$Id$' >b.txt; ${attributes('b.txt ident\n*.16 working-tree-encoding=UTF-16')}`,
      work: 'echo edit >>b.txt; printf odd >bad.16',
    },
  }),
)('%s', async (_, scripts) => {
  await roundTrip(await worktreeWith(scripts));
});

test('untouched files keep their line endings when the setting changes before the restore', async () => {
  const { world, id, path } = await worktreeWith({ source: 'git config core.autocrlf true' });
  await world.call('worktrees.remove', { id });
  world.sh('git config core.autocrlf false');
  await world.call('worktrees.restore', { id });
  expect(world.sh('wc -c <b.txt', path)).toBe('3');
});

test.each([
  ['set up', `git config filter.crypt.clean 'tr A-Z N-ZA-M'; git config filter.crypt.smudge 'tr A-Z N-ZA-M'`],
  ['not set up', 'true'],
])('plain text stays out of git when an encrypting filter is %s', async (_, setUp) => {
  const task = await worktreeWith({
    source: `${setUp}; echo OLD >old.key; ${attributes('*.key filter=crypt')}`,
    work: 'echo PLAIN >old.key; echo PLAIN >new.key',
  });
  await roundTrip(task);
  expect(isInGit(task.world, 'PLAIN')).toBe(false);
});

test('a failing encrypting filter stops the removal, and lets no plain text in', async () => {
  const { world, id } = await worktreeWith({
    source: `git config filter.crypt.clean false; ${attributes('*.key filter=crypt')}`,
    work: 'echo PLAIN >new.key',
  });
  expect(await world.call('worktrees.remove', { id })).toMatchObject({ removed: false });
  expect(isInGit(world, 'PLAIN')).toBe(false);
});

testWith('git-lfs')('changed, staged and unpushed LFS content outlives git lfs prune', async () => {
  const task = await worktreeWith({
    source: `git lfs install --local >/dev/null; git lfs track '*.bin'; commit pushed.bin pushed; git add .; git commit -qm lfs
      git init -q --bare "$ROOT/origin.git"; git remote add origin "file://$ROOT/origin.git"; git push -qu origin main`,
    work: `commit a.bin older; commit a.bin committed; echo staged >a.bin; git add a.bin; echo changed >a.bin
      commit b.bin unpushed; git reset -q --soft HEAD~; echo new >new.bin`,
  });
  // For ten days, any recent ref protects its files.
  task.world.sh('git config lfs.fetchRecentRefsDays 0');
  await roundTrip(task, {
    between: 'git lfs prune; ! grep -rE "older|committed|staged" .git/lfs/objects || exit 1',
  });
  const show = 'for at in HEAD~: HEAD: :; do git cat-file --filters "$at"a.bin; done';
  expect(task.world.sh(show, task.path)).toBe('older\ncommitted\nstaged');
});
