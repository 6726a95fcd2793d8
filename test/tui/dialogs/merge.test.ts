import { expect, test } from 'vitest';
import { World } from '../../support/world.ts';
import { ENTER, open, withCommit } from '../open.ts';

test('the dry run comes first, y merges, and u takes it back', async () => {
  const world = new World();
  await withCommit(world, 'work');
  const screen = await open(world);
  screen.press('my');
  await screen.sees(/Merge work into main.*merges cleanly.*work.txt/s);
  expect(world.sh('git log -1 --format=%s')).toBe('first');
  screen.press('y');
  await screen.sees('Merged work into main; u to undo');
  expect(world.sh('cat work.txt')).toBe('work');
  screen.press('u');
  await screen.sees(/❯ +work.*Undid the merge/s);
  expect(world.sh('git log -1 --format=%s')).toBe('first');
});

test('uncommitted work is committed with a message of your own, squashed, and kept', async () => {
  const world = new World();
  world.sh('echo more >more.txt', (await withCommit(world, 'work')).path);
  const screen = await open(world);
  screen.press('m');
  await screen.sees(/uncommitted work.*more.txt.*commit it first as "Finish work"/s);
  screen.press('swc\x15All of it', ENTER);
  await screen.sees(/as "All of it".*\[x\] squash.*\[x\] keep/s);
  screen.press('y');
  await screen.sees(/❯ +work.*Merged work/s);
  expect(world.sh('git log --format=%s; ls more.txt work.txt')).toBe('All of it\nfirst\nmore.txt\nwork.txt');
});

test('a conflict is named, and handed to the agent', async () => {
  const world = new World();
  world.addAgent('main', '[agent]\ncommand = ["sed", "s/^/told: /"]\n');
  await withCommit(world, 'work', 'b.txt');
  world.sh('echo theirs >b.txt; git commit -qam theirs');
  const screen = await open(world);
  screen.press('m');
  await screen.sees(/conflicts with main in 1 file.*b.txt.*a hand this conflict to the agent/s);
  screen.press('a');
  await screen.sees(/❯ +work Resolve conflicts in work.*told: - "b.txt"/s);
});

test('a failed check shows its last lines', async () => {
  const world = new World();
  world.addScript('check', 'seq 60; echo 3 tests failed; exit 1');
  await withCommit(world, 'work');
  const screen = await open(world);
  screen.press('m');
  await screen.sees('y merge');
  screen.press('y');
  await screen.sees(/The check failed.*3 tests failed/s);
});

test('a worktree with no target is given one', async () => {
  const world = new World();
  world.sh('git tag v1');
  world.sh('echo x >x; git add x; git commit -qm x', (await world.create('tagged', { baseRef: 'v1' })).path);
  const screen = await open(world);
  screen.press('m');
  await screen.sees('which is no branch');
  screen.press('tmain', ENTER);
  await screen.sees(/Merge tagged into main.*merges cleanly/s);
});

test('a worktree that is in use says so, and merges only if kept', async () => {
  const world = new World();
  const { id } = await withCommit(world, 'work');
  await world.call('worktrees.enter', { id });
  const screen = await open(world);
  screen.press('m');
  await screen.sees(/only if kept.*merges cleanly/s);
  screen.press('ywy');
  await screen.sees(/❯ +work.*Merged work/s);
  expect(world.sh('cat work.txt')).toBe('work');
});
