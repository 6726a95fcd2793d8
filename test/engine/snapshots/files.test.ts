import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { picture } from '../../support/picture.ts';
import { World } from '../../support/world.ts';
import { isInGit, roundTrip, worktreeWith } from './round-trip.ts';

const onLinux = (script) => (process.platform === 'linux' ? script : '');

test.each(
  Object.entries({
    'nothing at all': {},
    'modes, empty folders and dangling links': {
      work: `chmod 600 a.txt; chmod 755 b.txt; chmod 2750 src; chmod 700 .; mkdir -p empty/inner; chmod 711 empty
        ln -s nowhere dangling; ln -s src folder-link; echo x >new; chmod 444 new`,
    },
    'odd names': {
      work: `for name in $'line\\nbreak' ' space ' -dash ':(glob)*' 'é' '"\\' .GIT git~1 ${onLinux("$'\\xff\\xfe'")}; do
        echo x >"./$name"; mkdir -p "notes/$name" "in/$name"; echo y >"in/$name/f"; done; git add ./-dash é`,
    },
    'tracked files that match ignore rules': {
      source: 'echo old >old.log; git add -f old.log; git commit -qm log',
      work: 'echo edit >old.log; echo new >new.log; git add -f new.log',
    },
    'files and folders that have swapped kinds': {
      work: 'rm a.txt; mkdir a.txt; echo x >a.txt/x; rm -r src; echo file >src; rm b.txt; ln -s a.txt b.txt',
    },
    'a tracked folder replaced by a link': { work: 'mv src real; ln -s real src' },
    'folders that have swapped names': {
      source: 'mkdir lib; echo l >lib/c.txt; git add lib; git commit -qm lib',
      work: 'mv src tmp; mv lib src; mv tmp lib',
    },
    'an edit that keeps size and time': {
      work: 'cp -p b.txt "$ROOT/b"; echo X >b.txt; touch -r "$ROOT/b" b.txt; git update-index --assume-unchanged b.txt',
    },
    pipes: { work: 'mkfifo pipe; rm b.txt; mkfifo b.txt' },
    'every file deleted': { work: 'rm -r a.txt b.txt src .gitignore' },
    'a mode change under core.fileMode=false': {
      source: 'git config core.fileMode false',
      work: 'chmod +x a.txt',
    },
    'links that core.symlinks=false made files': {
      source: 'ln -s a.txt link; git add link; git commit -qm link; git config core.symlinks false',
    },
    'a stale fsmonitor': {
      source: `printf '#!/bin/sh\\nprintf "token\\\\0"\\n' >"$ROOT/monitor"; chmod +x "$ROOT/monitor"
        git config core.fsmonitor "$ROOT/monitor"`,
      work: 'git status; git status; echo new >new.txt; echo unseen >b.txt; git update-index --assume-unchanged b.txt',
    },
    'a nested repository, also in an ignored folder and in a cache': {
      work: `for at in inner notes/inner node_modules/inner; do git init -q $at; (cd $at; commit f one; echo two >f); done
        git init -q src`,
    },
  }),
)('%s', async (_, scripts) => {
  await roundTrip(await worktreeWith(scripts));
});

test('the snapshot is a plain commit on HEAD, with no ignored file', async () => {
  const task = await worktreeWith({
    work: 'commit b.txt work; echo new >new.txt; rm a.txt; echo SECRET >.env; mkdir notes; echo SECRET >notes/n',
  });
  const { snapshotRef } = await roundTrip(task);
  const git = (script) => task.world.sh(script, task.path);
  expect(git(`git diff --name-status HEAD ${snapshotRef}`)).toBe('D\ta.txt\nA\tnew.txt');
  expect(git(`git log -1 --format=%P ${snapshotRef}`)).toBe(git('git rev-parse HEAD'));
  expect(isInGit(task.world, 'SECRET')).toBe(false);
});

test('only ignored caches are dropped, and the removal names them', async () => {
  const { world, id, path } = await worktreeWith({
    source: 'printf "target/\\nout/\\n" >>.gitignore; git commit -qam ignore',
    work: `mkdir -p node_modules target out notes/__pycache__ .venv
      touch node_modules/x target/CACHEDIR.TAG out/x notes/__pycache__/x notes/idea .venv/not-ignored`,
  });
  world.configure('[cleanup]\ncaches = ["out"]');
  const { dropped } = await world.call('worktrees.remove', { id, details: true });
  expect(dropped.sort()).toEqual(['node_modules', 'notes/__pycache__', 'out', 'target']);
  await world.call('worktrees.restore', { id });
  expect(world.sh('ls -d .venv/* notes/* */', path)).toBe('.venv/not-ignored\nnotes/\nnotes/idea\nsrc/');
});

test('of a node_modules that is a link, only the link goes', async () => {
  const task = await worktreeWith({
    work: 'mkdir "$ROOT/shared"; echo dep >"$ROOT/shared/dep"; ln -s "$ROOT/shared" node_modules',
  });
  await roundTrip(task, { between: 'test -f "$ROOT/shared/dep"' });
  expect(task.world.sh('cat node_modules/dep', task.path)).toBe('dep');
});

test('files past the size limits stay out of git', async () => {
  const task = await worktreeWith({
    work: `fill() { yes $1 | head -c $2 >$1; }; fill BIG 30000; fill FIRST 8000; fill SECOND 9000; yes TRACKED | head -c 30000 >a.txt`,
  });
  task.world.configure('[snapshot]\nmax_file_mib = 0.02\nmax_total_mib = 0.01');
  await roundTrip(task);
  expect(['BIG', 'SECOND', 'TRACKED', '^FIRST'].map((text) => isInGit(task.world, `${text}$`))).toEqual([
    false,
    false,
    false,
    true,
  ]);
});

test('ten small edits cost kilobytes, not a checkout', async () => {
  const { world, id } = await worktreeWith({
    source:
      'mkdir many; for n in $(seq 500); do seq $n 3000 >many/$n; done; git add many; git commit -qm many',
    work: 'for n in $(seq 10); do echo edit >>many/$n; done',
  });
  await world.call('worktrees.remove', { id });
  expect(Number(world.sh('find snapshots -type f -exec cat {} + | wc -c', world.state))).toBeLessThan(8000);
});

test.each([
  ['077', '022'],
  ['022', '077'],
  ['002', '027'],
])('modes made under umask %s come back under %s', async (first, second) => {
  const world = new World();
  const under = (umask, script) => world.sh(`umask ${umask}; ${script}`);
  const coppice = world.host.self.map((word) => `"${word}"`).join(' ');
  under(
    first,
    `${coppice} create --name task; cd "$(${coppice} path task)"; mkdir -p new/empty notes; touch new/f notes/n`,
  );
  const [{ path }] = await world.records();
  const before = picture(world, path);
  under(first, `${coppice} remove task`);
  under(second, `${coppice} restore task`);
  expect(picture(world, path)).toEqual(before);
});

test('what a process writes while the snapshot is taken comes back', async () => {
  // Git runs a filter in the folder, after the files have been listed and read.
  const { world, id, path } = await worktreeWith({
    source: `git config filter.busy.clean 'echo late >late.txt; echo late >b.txt; rm -rf a.txt; mkdir a.txt; echo late >a.txt/in; cat'`,
    work: `echo 'new.txt filter=busy' >.gitattributes; echo new >new.txt`,
  });
  await world.call('worktrees.remove', { id });
  world.sh('git config --unset filter.busy.clean');
  await world.call('worktrees.restore', { id });
  expect(world.sh('cat late.txt b.txt a.txt/in new.txt', path)).toBe('late\nlate\nlate\nnew');
});

test('of a folder deleted by hand, commits and staged work are saved, and the name is free', async () => {
  const { world, id, path } = await worktreeWith({
    work: 'commit b.txt work; echo staged >a.txt; git add a.txt',
  });
  fs.rmSync(path, { recursive: true });
  expect(await world.call('worktrees.remove', { id })).toMatchObject({ removed: true });
  world.sh('git gc -q --prune=now');
  expect((await world.create()).id).not.toBe(id);
  const restored = await world.call('worktrees.restore', { id, name: 'old' });
  expect(world.sh('git status --short; cat a.txt b.txt', restored.path)).toBe('M  a.txt\nstaged\nwork');
});

test('a checkout whose .git file is gone is saved all the same', async () => {
  const { world, id, path } = await worktreeWith({
    work: 'echo edit >a.txt; git add a.txt; echo new >new.txt',
  });
  const before = picture(world, path);
  fs.rmSync(join(path, '.git'));
  await world.call('worktrees.remove', { id });
  await world.call('worktrees.restore', { id });
  expect(picture(world, path)).toEqual(before);
});
