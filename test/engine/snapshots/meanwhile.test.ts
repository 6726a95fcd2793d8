import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SUBMODULE, worktreeWith } from './round-trip.ts';

const WORK = 'echo saved | tee a.txt >new; mkdir notes; echo saved | tee notes/n >notes/m';

/** What the script does is what a person could do while it runs. */
async function restoredWhile(script, scripts = {}) {
  const task = await worktreeWith({ work: WORK, ...scripts });
  const { world, id, path } = task;
  await world.call('worktrees.remove', { id });
  world.addScript('setup', `set -e; ${script}`);
  await world.call('worktrees.restore', { id });
  const rescued = (command) => world.sh(`cd rescued/*.meanwhile; ${command}`, world.state);
  return { ...task, rescued, here: (command) => world.sh(command, path) };
}

test('new files, and edits of files that held no work, stay where they are', async () => {
  const { world, here } = await restoredWhile(
    'echo mine | tee b.txt fresh notes/fresh >.env; rm src/c.txt; echo saved | tee a.txt >notes/n',
    { source: 'echo .env >.worktreeinclude; echo old >.env' },
  );
  expect(here('cat b.txt fresh notes/fresh .env a.txt notes/? | xargs; ls src')).toBe(
    'mine mine mine mine saved saved saved',
  );
  expect(fs.existsSync(join(world.state, 'rescued'))).toBe(false);
});

test('where saved work was overwritten, both versions are kept for good, and that is said', async () => {
  const { world, here, rescued } = await restoredWhile(
    'echo staged >b.txt; git add b.txt; echo mine | tee a.txt b.txt >notes/n',
  );
  world.daysLater = 100;
  await world.call('worktrees.gc');
  expect(here('cat a.txt notes/n b.txt | xargs; git diff --cached')).toBe('saved saved mine');
  expect(rescued('grep -r . . | sort')).toBe('./a.txt:mine\n./notes/n:mine\n./staged/b.txt:staged');
  expect(world.notices.join('\n')).toMatch(/warning: Saved work was changed.*a\.txt, notes\/n/);
});

test('a commit stays on its branch, with its files', async () => {
  const { here, rescued } = await restoredWhile('echo mine >a.txt; git commit -qam meanwhile');
  expect(here('git log -1 --format=%s openclaw/task; git status -s; cat a.txt')).toBe(
    'meanwhile\n?? new\nmine',
  );
  expect(rescued('cat saved/a.txt')).toBe('saved');
});

test('git sees an edit that keeps the size, in the second of the restore', async () => {
  const { here } = await restoredWhile('echo X >b.txt; sleep 1');
  expect(here('git status -s b.txt')).toBe('M b.txt');
});

test('a switch to a new branch stays', async () => {
  const { here } = await restoredWhile('git switch -qc other');
  expect(here('git branch --show-current; cat a.txt')).toBe('other\nsaved');
});

const IN_SUBMODULE = {
  source: SUBMODULE,
  work: 'git submodule -q update --init; cd lib; commit lib.txt unpushed',
};

test("a submodule's saved commit comes back, and one made meanwhile is rescued", async () => {
  const { here, rescued } = await restoredWhile(
    'git submodule -q update; cd lib; echo mine >lib.txt; git commit -qam meanwhile',
    IN_SUBMODULE,
  );
  expect(here('cd lib; git status -s; git log -1 --format=%s')).toBe('unpushed');
  expect(rescued('git --git-dir modules/lib --work-tree . log -1 --format=%s')).toBe('meanwhile');
});

test('looking into a submodule, or building there, is no clash', async () => {
  const { world, here } = await restoredWhile('cd lib; git status; echo built >out', IN_SUBMODULE);
  expect(here('cd lib; git status -s')).toBe('?? out');
  expect(fs.existsSync(join(world.state, 'rescued'))).toBe(false);
});
