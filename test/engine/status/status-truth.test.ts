import fs from 'node:fs';
import { expect, test } from 'vitest';
import { World } from '../../support/world.ts';

const statusIn = async (world) => (await world.call('worktrees.status')).worktrees[0].status;
const empty = (name) => `git commit -q --allow-empty -m ${name}`;

/** Puts a git first on PATH that fails when it is given `word`, for as long as $ROOT/failing exists. */
function letGitFail(world, word) {
  const fail = `case " $* " in *" ${word} "*) [ ! -e "$ROOT/failing" ] || exit 128;; esac`;
  world.write(
    `${world.root}/bin/git`,
    `#!/bin/sh\n${fail}\nexec "${world.sh('command -v git')}" "$@"\n`,
    0o755,
  );
  world.env.PATH = `${world.root}/bin:${world.env.PATH}`;
}

test.each(['origin', 'upstream'])(
  'behind counts what was fetched from %s, each commit once',
  async (remote) => {
    const world = new World();
    world.sh(`git clone -q --bare . "$ROOT/far.git"; git remote add ${remote} "$ROOT/far.git"
    git fetch -q ${remote}; git branch -qu ${remote}/main; git update-ref refs/remotes/fork/main HEAD`);
    const { path } = await world.create('task', { baseRef: 'main' });
    world.sh(empty('own'), path);
    expect(await statusIn(world)).toMatchObject({ ahead: 1, behind: 0 });
    world.sh(
      `${empty('shared')}; ${empty('theirs')}; git push -q ${remote} main; git reset -q --hard HEAD~2`,
    );
    expect(await statusIn(world)).toMatchObject({ ahead: 1, behind: 2 });
    world.sh(`git reset -q --hard ${remote}/main~; ${empty('local')}`);
    expect(await statusIn(world)).toMatchObject({ ahead: 1, behind: 3 });
    world.sh(`git rebase -q ${remote}/main`, path);
    expect(await statusIn(world)).toMatchObject({ ahead: 1, behind: 1 });
    world.sh(`git push -q ${remote} HEAD:main`, path);
    expect(await statusIn(world)).toMatchObject({ ahead: 0, merged: 'merged' });
  },
);

test('a target that is gone does not read as up to date', async () => {
  const world = new World();
  await world.create();
  world.sh(`git branch -m main trunk; ${empty('later')}`);
  const status = await statusIn(world);
  expect(status).toMatchObject({ state: 'clean', problem: 'its target, main, no longer exists' });
  expect(status).not.toHaveProperty('behind');
  expect((await world.cli(['list', '--status'])).stdout).toMatch(
    /clean +\? .*task: its target.*--into BRANCH/s,
  );
});

test('a status that git cannot read says so, with the next step', async () => {
  const world = new World();
  await world.create();
  world.sh('echo damaged >.git/worktrees/task/index');
  const status = await statusIn(world);
  expect(status).toMatchObject({ state: 'broken', remedy: expect.stringContaining('git reset') });
  expect(status).not.toHaveProperty('changes');
});

test.each(['merge-tree', 'patch-id', '--stdin'])(
  'a passing failure of %s is not remembered',
  async (word) => {
    const world = new World();
    letGitFail(world, word);
    const { id, path } = await world.create();
    world.sh(`echo "work ${word}" >a.txt; git commit -qam work`, path);
    world.sh(`git merge -q --squash openclaw/task; git commit -qm squash; echo later >a.txt; git commit -qam later
    touch "$ROOT/failing"`);
    expect((await world.call('worktrees.show', { id })).status).toMatchObject({
      problem: expect.stringContaining('not known whether it was squash-merged'),
      unpushed: 1,
      lossless: false,
    });
    fs.rmSync(`${world.root}/failing`);
    const status = await statusIn(world);
    expect([status.merged, status.problem]).toEqual(['squash-merged', undefined]);
  },
);

test('an unrelated history is no squash, and no doubt', async () => {
  const world = new World();
  const { path } = await world.create();
  world.sh('echo work >a.txt; git commit -qam work', path);
  world.sh('echo other >a.txt; git commit -qa --amend -m other');
  const status = await statusIn(world);
  expect([status.merged, status.problem, status.unpushed]).toEqual([undefined, undefined, 2]);
});
