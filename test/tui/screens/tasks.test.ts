import { expect, test } from 'vitest';
import { notification } from '../../../source/tui/terminal/notification.ts';
import { World } from '../../support/world.ts';
import { fixedClient, openFixed } from '../frames/fixture.ts';
import { ENTER, ESC, open } from '../open.ts';

/** Sessions with no checkout, whose states the test sets. */
async function withSessions(...keys) {
  const sessions = new Map(keys.map((key) => [key, { key, agentId: 'claude', state: 'idle', updatedAt: 0 }]));
  const seen = [];
  const client = fixedClient({
    'worktrees.list': () => ({ worktrees: [] }),
    'sessions.list': () => ({ sessions: [...sessions.values()] }),
    'sessions.seen': ({ key }) => seen.push(key),
  });
  const screen = await openFixed({ client });
  const set = (key, facts) => {
    sessions.set(key, { ...sessions.get(key), ...facts });
    return screen.store.lists.load('sessions');
  };
  return { screen, set, seen };
}

test('whoever needs you comes first, but only once the keys have rested', async () => {
  const { screen, set } = await withSessions('one', 'two', 'three');
  await set('three', { unseen: true });
  await screen.sees(/three +! done.*❯ +one.*two/s);
  screen.press('?');
  await set('two', { state: 'waiting' });
  screen.press(ESC);
  await screen.sees(/2 need you.*three.*❯ +one.*two +◐ waiting/s);
  await screen.sees(/two.*three.*❯ +one/s);
  expect(screen.terminal.title).toBe('(2) coppice');
});

test('. goes round those that need you, and passing over a row is not seeing it', async () => {
  const { screen, set, seen } = await withSessions('one', 'two', 'three');
  for (const key of ['one', 'three']) await set(key, { unseen: true });
  await screen.sees(/one.*three.*two/s);
  screen.press('/two', ENTER, 'g');
  for (const name of ['one', 'three', 'one']) {
    screen.press('.');
    await screen.sees(new RegExp(`❯ +${name}`));
  }
  screen.press('jjkkv1?', ESC);
  expect(seen).toEqual([]);
  screen.press('J');
  expect(seen).toEqual(['one']);
});

test('v groups by repository, and the cursor keeps its row', async () => {
  const screen = await openFixed();
  screen.press('jjv');
  await screen.sees(/\n shop\n +login.*❯ +prices/s);
  screen.press('v');
  await screen.sees(/Workboard\n❯ +prices/);
});

test('a finished turn rings once; its task is renamed, and leaves the list with its worktree', async () => {
  const world = new World();
  world.addShellAgent();
  const screen = await open(world);
  await screen.client.call('sessions.create', {
    worktree: true,
    worktreeName: 'talk',
    message: 'echo $((6*7))',
  });
  await screen.sees(/1 needs you.*talk .*! done.* 42/s);
  await expect.poll(() => screen.terminal.notified).toEqual([expect.stringContaining('talk has finished')]);
  screen.press('NThe answer', ENTER);
  await screen.sees(/❯ +talk The answer/);
  screen.press('J');
  await screen.lacks('needs you');
  screen.press('dy');
  await screen.sees('No tasks yet');
  screen.press('2o');
  await screen.sees(/❯ +The answer.*no worktree.* 42/s);
  screen.press('dy');
  await screen.sees('Deleted The answer');
  expect([screen.terminal.title, screen.terminal.notified.length]).toEqual(['coppice', 1]);
});

test.each([
  [{}, '\x07\x1b]9;Coppice: a␇␛]52\x07'],
  [{ TERM: 'xterm-kitty' }, '\x07\x1b]99;;Coppice: a␇␛]52\x1b\\'],
  [{ TMUX: '/socket' }, '\x07\x1bPtmux;\x1b\x1b]9;Coppice: a␇␛]52\x07\x1b\\'],
])("with %j a notification is the terminal's own kind, and its words stay text", (env, sent) => {
  expect(notification('a\x07\x1b]52', env)).toBe(sent);
});
