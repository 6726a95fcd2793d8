import fs from 'node:fs';
import { expect, test } from 'vitest';
import { picture } from '../../support/picture.ts';
import { World } from '../../support/world.ts';

const spareFiles = (world) => world.sh('ls -d "$COPPICE_STATE_DIR"/spares/*/ready/files 2>/dev/null || true');

async function warmed(arrange = ':') {
  const world = new World();
  world.sh(arrange);
  await world.call('worktrees.warm', { repoRoot: world.repo });
  // Waits for any refill, so that none outlives the test.
  world.defer(() => world.call('worktrees.warm', { repoRoot: world.repo, mode: 'off' }));
  return world;
}

/** Creates the same worktree with the spare and without, and says whether the spare was used. */
async function compareWithCold(world) {
  const look = async () => {
    const { id, path } = await world.create();
    const { files, git } = picture(world, path);
    const admin = world.sh('ls "$(git rev-parse --git-dir)"', path);
    const { events } = await world.call('events.list');
    await world.call('worktrees.remove', { id });
    const seen = { files, admin, git: git.map((line) => line.replace(/@\{.*?\}|\(.*\)/g, '')) };
    return { seen, fromSpare: events.findLast(({ type }) => type === 'create').detail.includes('spare') };
  };
  const first = await look();
  await world.call('worktrees.warm', { repoRoot: world.repo, mode: 'off' });
  expect(await look()).toEqual({ seen: first.seen, fromSpare: false });
  return first.fromSpare;
}

const FILTER = `git config filter.where.smudge 'cat; pwd'; git config filter.where.clean 'head -1'
  echo 'b.txt filter=where' >.gitattributes; git add .; git commit -qm filter`;
const HOOK = `printf '#!/bin/sh\\necho "$@ $PWD" >hook.log' >.git/hooks/post-checkout; chmod +x .git/hooks/post-checkout`;

test.each([
  ['nothing has changed', ':', ':', true],
  [
    'there are links, executables and submodules',
    `ln -s a.txt l; chmod +x b.txt; git add .; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),sub; git commit -qm x`,
    ':',
    true,
  ],
  [
    'the base has moved on',
    ':',
    'git rm -qr src; echo n >n; echo e >>a.txt; git add .; git commit -qm on',
    true,
  ],
  ['a filter depends on the place', FILTER, ':', true],
  ['there is a post-checkout hook', HOOK, ':', true],
  [
    'the attributes have changed',
    ':',
    'echo "*.txt eol=crlf" >.gitattributes; git add .; git commit -qm crlf',
    false,
  ],
  ['private attributes have changed', ':', 'echo "*.txt eol=crlf" >.git/info/attributes', false],
  ['the settings have changed', ':', 'git config core.autocrlf true', false],
  [
    'a setting applies to the main checkout alone',
    'git config -f ~/more core.autocrlf true; git config "includeIf.gitdir:$PWD/.git.path" ~/more',
    ':',
    false,
  ],
  ['the source has become sparse', ':', 'git sparse-checkout set docs', false],
  [
    'a file of the spare was edited',
    ':',
    'cd "$COPPICE_STATE_DIR"/spares/*/ready/files; echo x >b.txt',
    false,
  ],
  [
    'an ignored file was put in the spare',
    ':',
    'cd "$COPPICE_STATE_DIR"/spares/*/ready/files; echo x >src/.env',
    false,
  ],
])('the result equals a cold create when %s', async (_, before, after, usesSpare) => {
  const world = await warmed(before);
  world.sh(after);
  expect(await compareWithCold(world)).toBe(usesSpare);
});

test('a spare is no worktree, shows in doctor, is refilled, and goes with --off', async () => {
  const world = await warmed();
  expect([await world.records(), world.sh('git worktree list | wc -l')]).toEqual([[], '1']);
  expect(await world.call('state.doctor')).toMatchObject({ ok: true, spares: [{ repoRoot: world.repo }] });
  const made = await Promise.all([world.create('one'), world.create('two')]);
  expect(made.map(({ path }) => fs.readFileSync(`${path}/b.txt`, 'utf8'))).toEqual(['b\n', 'b\n']);
  await expect.poll(() => spareFiles(world)).not.toBe('');
  expect((await world.json(['warm', '--off'])).json.warm).toBe(false);
  expect((await world.json(['warm', '--refill'])).json.warm).toBe(false);
  expect(spareFiles(world)).toBe('');
});

test('a spare goes after 7 idle days', async () => {
  const world = await warmed();
  world.daysLater = 6;
  await world.call('worktrees.gc');
  expect(spareFiles(world)).not.toBe('');
  world.daysLater = 8;
  await world.call('worktrees.gc');
  expect(spareFiles(world)).toBe('');
});
