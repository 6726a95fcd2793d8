import { expect, test } from 'vitest';
import { World } from '../../support/world.ts';
import { ENTER, ESC, open, TAB } from '../open.ts';

async function replying() {
  const world = new World();
  world.addShellAgent();
  await world.call('sessions.create', { worktree: true, label: 'talk' });
  const screen = await open(world);
  await screen.sees('Nothing has been said');
  screen.press('i');
  return screen;
}

test('Alt with a key edits, and never closes the form', async () => {
  const screen = await replying();
  screen.press('please fix it', '\x01', `${ESC}d`, `${ESC}z`, 'kindly');
  await screen.sees(/Reply to talk.*kindly fix it/s);
});

test('outside a field, Esc and a quick key after it are two keys', async () => {
  const screen = await open(new World());
  screen.press('?');
  await screen.sees(/Keys.*j scroll/s);
  screen.press(ESC, 'q');
  expect(screen.terminal.hasQuit).toBe(true);
});

test('a message that was not sent is offered again, until it is', async () => {
  const screen = await replying();
  screen.press('echo $((6*7))', ESC);
  screen.press('ix\x7f', ESC);
  screen.press('i');
  await screen.sees('ctrl-y brings back: echo $((6*7))');
  screen.press('\x19', ENTER);
  await screen.sees(' 42');
  await screen.lacks('Sending');
  screen.press('i');
  await screen.sees('ctrl-j starts a new line');
});

test('Ctrl-C asks before it drops typed text, and no brings the form back', async () => {
  const screen = await replying();
  screen.press('a long thought\x03');
  await screen.sees('What you have typed has not been sent');
  screen.press('n');
  await screen.sees(/Reply to talk.*a long thought/s);
  expect(screen.terminal.hasQuit).toBe(false);
});

test('Esc leaves a list before it leaves the form', async () => {
  const screen = await open(new World());
  screen.press('n', TAB, 'mine', TAB, 'zzzzzzz');
  await screen.sees('esc back');
  screen.press(ESC);
  await screen.sees(/New task.*mine.*esc cancel/s);
  expect(screen.text()).not.toContain('zzzzzzz');
});
