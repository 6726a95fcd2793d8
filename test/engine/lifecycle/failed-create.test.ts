import fs from 'node:fs';
import { expect, test } from 'vitest';
import { World } from '../../support/world.ts';

/** Does `work` in a worktree whose create then fails. Returns the error's hint. */
async function failAfter(world, work) {
  world.addScript('setup', `set -e\n${work}\nexit 7`);
  const error = await world.create().catch((failure) => failure);
  expect(error).toMatchObject({ code: 'script-failed', message: expect.stringContaining('code 7') });
  expect(await world.records()).toEqual([]);
  expect(world.sh("git branch --list 'openclaw/*'; git worktree list | wc -l")).toBe('1');
  return error.hint;
}

const filesIn = (world, folder) => world.sh('find . ! -type d | LC_ALL=C sort', folder).split('\n');

test('what was written meanwhile is rescued, and nothing else', async () => {
  const world = new World();
  world.sh("echo a >.env; echo a >.env.edited; echo '.env*' >.worktreeinclude");
  const hint = await failAfter(
    world,
    `echo B >b.txt; echo new >src/new; echo b >.env.edited; echo l >my.log; chmod +x a.txt; ln -s b.txt link
    mkdir node_modules; touch node_modules/dep`,
  );
  const [, kept] = /is in (\S+) \(/.exec(hint);
  expect(kept).toContain(`${world.state}/rescued/`);
  expect(filesIn(world, kept)).toEqual([
    './.env.edited',
    './a.txt',
    './b.txt',
    './link',
    './my.log',
    './src/new',
  ]);
  expect(world.sh('cat b.txt .env.edited', kept)).toBe('B\nb');
});

test('nothing is rescued when nothing was done, even if git converted the files', async () => {
  const world = new World();
  world.sh(
    "echo '*.txt eol=crlf' >.gitattributes; git add .; git commit -qm crlf; echo a >.env; echo .env >.worktreeinclude",
  );
  expect(await failAfter(world, 'true')).toBeUndefined();
  expect(fs.existsSync(`${world.state}/rescued`)).toBe(false);
});

test('commits, also abandoned ones, and what was only staged are pinned, without a copied secret', async () => {
  const world = new World();
  world.sh('echo secret >.env; echo .env >.worktreeinclude');
  const hint = await failAfter(
    world,
    `git commit -q --allow-empty -m abandoned; git reset -q HEAD^; git commit -q --allow-empty -m kept
    echo staged >s; git add -f s .env; rm s`,
  );
  const pins = hint.match(/refs\/coppice\/rescued\/\S+\w/g).join(' ');
  world.sh('git reflog expire --expire=now --all; git gc -q --prune=now');
  expect(world.sh(`git log --format=%s ${pins} ^main | grep -v staged | sort`)).toBe('abandoned\nkept');
  expect(world.sh(`git log --format= --name-only ${pins} ^main`)).toBe('s');
});

test('a commit in a submodule is kept with its repository', async () => {
  const world = new World();
  world.sh('git clone -q . "$ROOT/lib"; git submodule -q add "$ROOT/lib" lib; git commit -qm lib');
  const hint = await failAfter(world, 'git -C lib commit -q --allow-empty -m inner');
  const [, modules] = /are in (\S+)\./.exec(hint);
  expect(world.sh(`git --git-dir "${modules}/lib" log -1 --format=%s`)).toBe('inner');
});

test('a file written while git is still checking out is not overwritten', async () => {
  const world = new World();
  world.sh(
    `echo 'a.txt filter=slow' >.git/info/attributes; git config filter.slow.smudge 'echo mine >b.txt; cat'`,
  );
  expect(world.sh('cat b.txt src/c.txt', (await world.create()).path)).toBe('mine\nc');
});
