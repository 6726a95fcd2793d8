import { expect, test } from 'vitest';
import { startTurns } from '../../support/turns.ts';
import { World } from '../../support/world.ts';
import { ENTER, open, TAB } from '../open.ts';

test('the turns are listed as they come, and any is rewound to, from the list or the review', async () => {
  const { world, sh, send } = await startTurns();
  await send('touch one');
  const screen = await open(world);
  screen.press(TAB, TAB);
  await screen.sees(/\[Turns\].*1 touch one/s);
  await send('touch two');
  await screen.sees(/2 touch two.*1 touch one/s);
  screen.press('w');
  await screen.sees(/❯ Before turn 2.*Changes 1 file: two/s);
  screen.press('G');
  await screen.sees(/❯ Before turn 1.*Changes 2 files: one, two/s);
  screen.press('y');
  await screen.sees('Rewound task to before turn 1; u to undo');
  expect(sh('git status --porcelain')).toBe('');
  screen.press('u');
  await screen.sees('Undid the rewind of task');
  expect(sh('git ls-files -o')).toBe('one\ntwo');

  screen.press('r');
  await screen.sees(/all changes.*2 files/s);
  screen.press('w');
  await screen.sees('❯ Before turn 2');
  screen.press('y');
  await screen.sees(/all changes.*1 file.*Rewound task/s);
  expect(sh('git ls-files -o')).toBe('one');
});

test('a worktree with no agent gets a checkpoint by hand, which is the place offered', async () => {
  const world = new World();
  const { path } = await world.create();
  const screen = await open(world);
  screen.press('w');
  await screen.sees('task has had no turn');
  screen.press('Cgood', ENTER);
  await screen.sees('Checkpoint 1 of task');
  world.sh('touch bad', path);
  screen.press('w');
  await screen.sees(/❯ End of turn 1 +good.*Changes 1 file: bad/s);
});
