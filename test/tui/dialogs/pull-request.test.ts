import { expect } from 'vitest';
import { addForge, testWithRealForges } from '../../support/real-forges.ts';
import { World } from '../../support/world.ts';
import { ENTER, open } from '../open.ts';

const test = testWithRealForges();

test('from a prompt to a merged pull request and a removed worktree, without leaving the UI', async () => {
  const world = new World();
  const forge = await addForge(world, 'gh');
  world.addAgent('main', `[agent]\ncommand = ["sh", "-c", "cat >>work.txt"]\nworkspace = "${world.repo}"\n`);
  const { key } = await world.call('sessions.create', { worktree: true, worktreeName: 'export' });
  await world.call('sessions.send', { key, message: 'Add a CSV export', wait: true });
  const ui = await open(world);
  await ui.sees(/export/);
  ui.press('r');
  await ui.sees(/0\/1 viewed/);
  ui.press('p');
  await ui.sees(/This commits 1 file, pushes the branch[\s\S]*Title +Add a CSV export/);
  ui.press(ENTER);
  await ui.sees(/Opened #1/);
  expect(forge.project.pull(1)).toMatchObject({
    title: 'Add a CSV export',
    body: 'The task:\n\n> Add a CSV export',
  });

  ui.press('1');
  forge.project.change(1, { checks: 'failing', jobs: [{ id: 1, name: 'unit', log: 'expected 2' }] });
  await forge.later();
  await ui.sees(/#1 ✗/);
  ui.press('p');
  await ui.sees(/#1 is open, checks fail/);
  ui.press('f');
  await ui.sees(/Sent 1 failed check to the agent/);
  await world.call('sessions.wait', { key });
  ui.press('p');
  await ui.sees(/It lacks the worktree's 1 uncommitted file/);
  ui.press('p', 'Mend it', ENTER);
  await ui.sees(/Pushed openclaw\/export/);
  expect(world.sh('git -C "$ROOT/origin.git" show openclaw/export:work.txt')).toContain('> expected 2');

  // The dialog opens on the last answer, and the merge is of the commit that it shows.
  const head = forge.project.headOf(forge.project.pull(1));
  ui.press('p');
  await ui.sees(new RegExp(`Commit +${head.slice(0, 12)}`));
  ui.press('m', 'r');
  await ui.sees(/Merge #1 into main[\s\S]*\[x\] rebase/);
  ui.press('y');
  await ui.sees(/All of its work has landed/);
  expect(forge.project.pull(1)).toMatchObject({ state: 'merged', method: 'rebase', head });
  await expect.poll(() => ui.store.dialogs.isGuarded).toBe(false);
  ui.press('d', 'y');
  await ui.sees(/Removed export/);
});
