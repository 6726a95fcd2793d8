import { expect, test } from 'vitest';
import { World } from '../../support/world.ts';
import { ENTER, ESC, HOLD, open, release } from '../open.ts';

async function setUp() {
  const world = new World();
  world.addShellAgent();
  const { key, worktree } = await world.call('sessions.create', { worktree: true, label: 'parent' });
  world.sh('echo inherited >w.txt; git add -A; git commit -qm work', worktree.path);
  const screen = await open(world);
  const suggest = (title, prompt = 'cat w.txt || echo no""ne') =>
    screen.client.call('taskSuggestions.create', {
      title,
      prompt,
      tldr: 'It is flaky.',
      cwd: world.repo,
      sessionKey: key,
    });
  const pending = async () =>
    (await screen.client.call('taskSuggestions.list', {})).suggestions.map(({ title }) => title);
  return { world, screen, suggest, pending };
}

test.each([
  ['s', 'none'],
  ['b', 'inherited'],
])('%s and enter start a session and move to it', async (key, output) => {
  const { screen, suggest } = await setUp();
  await suggest('Fix the test');
  await screen.sees(/Fix the test.*my repo.*parent.*It is flaky.*cat w.txt.*❯ x Dismiss.*enter confirm/s);
  screen.press(key, ENTER);
  await screen.sees(new RegExp(`❯ +fix-the-test Fix the test.* ${output}\n`, 's'));
});

test('enter alone dismisses, one at a time, oldest first', async () => {
  const { world, screen, suggest, pending } = await setUp();
  await suggest('Older');
  await suggest('Newer');
  await screen.sees(/task: Older.*enter confirm/s);
  screen.press(ENTER, ENTER);
  await screen.sees(/task: Newer.*Dismissed "Older"/s);
  expect(await pending()).toEqual(['Newer']);
  expect(await world.records()).toHaveLength(1);
});

test('keys typed into a field, or just as it appears, never answer it', async () => {
  const { screen, suggest, pending } = await setUp();
  screen.press('/');
  await suggest('Wait');
  await screen.sees('1 suggestion');
  expect(screen.text()).not.toContain('Suggested task');
  screen.press('s', ENTER, 's', ENTER);
  await screen.sees(/❯ x Dismiss.*enter confirm/s);
  expect(await pending()).toEqual(['Wait']);
});

test('esc leaves it under a badge, S brings it back, and an answer elsewhere closes it', async () => {
  const { screen, suggest } = await setUp();
  const { taskId } = await suggest(
    'Later',
    Array.from({ length: 99 }, (_, line) => `step ${line}`).join('\n'),
  );
  await screen.sees('esc later');
  screen.press(ESC);
  await screen.lacks('Suggested task');
  await screen.sees('1 suggestion (S)');
  screen.press('S');
  await screen.sees('esc later');
  screen.press('G');
  await screen.sees(/step 98.*Dismiss/s);
  await screen.client.call('taskSuggestions.dismiss', { taskId });
  await screen.lacks(/Suggested task|suggestion/);
});

test('a session that is slow to start does not take the keys from a filter being typed', async () => {
  const { world, screen, suggest } = await setUp();
  world.addScript('setup', HOLD);
  await suggest('Slow');
  await screen.sees(/task: Slow.*enter confirm/s);
  screen.press('s', ENTER, '/sl');
  release(world);
  await screen.sees('Started "Slow"');
  screen.press('ow');
  await screen.sees(/Session.*\/ slow/s);
});
