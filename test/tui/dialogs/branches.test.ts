import { expect, test } from 'vitest';
import { colleague, onOrigin } from '../../support/colleague.ts';
import { World } from '../../support/world.ts';
import { ENTER, open, TAB, withCommit } from '../open.ts';

test('a task is synced, applied and pushed, and a conflict goes to its agent', async () => {
  const world = new World();
  world.addOrigin();
  world.addAgent('main', '[agent]\ncommand = ["sed", "s/^/told: /"]\n');
  const { path } = await withCommit(world, 'work');
  colleague(world, 'main', 'touch theirs');
  const screen = await open(world);
  screen.press('U');
  await screen.sees('Brought work up to origin/main, by rebase; u to undo');
  screen.press('<y');
  await screen.sees('Applied work');
  expect(world.sh('git status --porcelain')).toBe('?? work.txt');
  screen.press('u');
  await screen.sees('Undid');
  expect(world.sh('git status --porcelain')).toBe('');
  world.sh('echo mine >b.txt', path);
  screen.press('>y');
  await screen.sees(/Commit and push work.*b.txt/s);
  await expect.poll(() => screen.store.dialogs.isGuarded).toBe(false);
  screen.press('Edit b', ENTER);
  await screen.sees('Pushed openclaw/work to origin');
  expect(onOrigin(world, 'git log -1 --format=%s openclaw/work')).toBe('Edit b');
  colleague(world, 'main', 'echo theirs >b.txt');
  screen.press('U');
  await screen.sees(/conflicts with origin\/main.*b.txt.*a hand this conflict/s);
  await expect.poll(() => screen.store.dialogs.isGuarded).toBe(false);
  screen.press('a');
  await screen.sees('told: - "b.txt"');
});

test('a pull request is opened by its number, and set up once it is trusted', async () => {
  const world = new World();
  world.sh('echo secret >.env; echo .env >.worktreeinclude');
  world.addOrigin();
  colleague(world, 'fork', 'touch theirs', 'refs/pull/7/head');
  const screen = await open(world);
  screen.press('O#7', ENTER, ENTER);
  await screen.sees('Opened pr/7 as pr-7');
  const [{ id, path }] = await world.records();
  await expect.poll(() => screen.store.statuses.of(id)?.untrusted).toBe(true);
  screen.press('T');
  await screen.sees('Trust the code in pr-7?');
  screen.press('y');
  await screen.sees('pr-7 is trusted');
  expect(world.sh('cat .env', path)).toBe('secret');
});

test("u moves taken changes back, and never undoes another's act in place of its own", async () => {
  const world = new World();
  world.sh('echo mine >new');
  const screen = await open(world);
  screen.press('n', TAB, 'work', TAB, 'moving');
  await screen.sees('moving my uncommitted changes');
  screen.press(ENTER, ENTER);
  await screen.sees('Created work');
  screen.press('u');
  await screen.sees('Undid the take-changes of work');
  expect(world.sh('git status --porcelain')).toBe('?? new');

  const [{ id, path }] = await world.records();
  world.sh('touch x; git add x; git commit -qm x', path);
  world.sh('git add new; git commit -qm new');
  screen.press(':sync-by-merge', ENTER);
  await screen.sees('by merge; u to undo');
  await world.call('worktrees.apply', { id });
  screen.press('u');
  await screen.sees('is now its apply');
  expect(world.sh('git status --porcelain')).toBe('?? x');
});
