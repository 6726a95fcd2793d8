import { expect, test } from 'vitest';
import { World } from '../../support/world.ts';
import { ENTER, ESC, HOLD, open, release, TAB } from '../open.ts';

test('the base is picked by searching the branches', async () => {
  const world = new World();
  world.sh('git branch feature-a; git branch release-2');
  const screen = await open(world);
  screen.press('n', TAB, 'fix', TAB);
  await screen.sees(/feature-a.*release-2/s);
  screen.press('rel');
  await screen.lacks('feature-a');
  screen.press(ENTER, ENTER);
  await screen.sees(/❯ +fix.*Created fix/s);
  expect(await world.records()).toMatchObject([{ name: 'fix', baseRef: 'release-2', ownerKind: 'manual' }]);
});

test('a prompt makes it a session, whose output is shown', async () => {
  const world = new World();
  world.addShellAgent();
  const screen = await open(world);
  screen.press('necho $((6*7))', TAB, 'talk', ENTER);
  await screen.sees(/Session\n❯ +talk.*\[Agent\].* 42\n/s);
});

test('a bad name is refused at once, and a bad base brings the form back as it was', async () => {
  const world = new World();
  const screen = await open(world);
  screen.press('n', TAB, 'My Fix', ENTER);
  await screen.sees('"My Fix" is not a valid name');
  screen.press('\x15good', TAB, 'nowhere', ENTER, ENTER);
  await screen.sees(/Name +good.*✗[^\n]*nowhere.*enter create/s);
  expect(await world.records()).toEqual([]);
});

test('outside a repository the form starts from the selected worktree', async () => {
  const world = new World();
  await world.create();
  const screen = await open(world, { cwd: world.home });
  screen.press('n');
  await screen.sees(/Repository .*my repo/);
});

test('a slow setup shows its progress, and keys still work', async () => {
  const world = new World();
  world.addScript('setup', `echo installing; ${HOLD}`);
  const screen = await open(world);
  screen.press('n', TAB, 'slow', ENTER);
  await screen.sees(/Creating slow….*installing/);
  screen.press('?');
  await screen.sees('New task');
  screen.press(ESC);
  release(world);
  await screen.sees('Created slow');
});

test('X cancels it, and nothing is left', async () => {
  const world = new World();
  world.addScript('setup', `echo installing; ${HOLD}`);
  const screen = await open(world);
  screen.press('n', TAB, 'slow', ENTER);
  await screen.sees('installing');
  screen.press('X');
  await screen.sees('Creating slow was cancelled');
  expect(await world.records()).toEqual([]);
});

test('the other fields start as they were last chosen, in a later UI too', async () => {
  const world = new World();
  world.addAgent('other', '[agent]\ncommand = ["sh"]\n');
  world.sh('git branch release');
  const first = await open(world);
  first.press('necho one', TAB, TAB, 'release', TAB, TAB, 'other', ENTER, ENTER);
  await first.sees('Started');
  const second = await open(world);
  second.press('necho two', ENTER);
  await second.sees(/❯ +echo-two.*echo-two · other.*Started/s);
  expect(await world.records()).toMatchObject([{ baseRef: 'release' }, { baseRef: 'release' }]);
});
