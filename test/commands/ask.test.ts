import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { askingWorld, rowsOf, waitingRow } from '../engine/sessions/asking.ts';
import { KEYS, Terminal } from '../support/terminal.ts';

const QUESTION = 'Type allow or deny, then Enter:';

test('a run asks at its terminal, where neither typing ahead nor one key allows', async () => {
  const world = askingWorld();
  const terminal = new Terminal(world, 'coppice run --merge "ask rm -r build\nwrite x y"; echo "exit $?"');
  terminal.press('allow', KEYS.enter, 'allow');
  await terminal.sees(/│ rm -r build\n.*Type allow/s);
  terminal.press(KEYS.enter, 'y', KEYS.enter, '1', KEYS.enter);
  await expect.poll(() => terminal.raw.split(QUESTION).length - 1).toBe(4);
  expect(await rowsOf(world)).toMatchObject([{ state: 'waiting' }]);
  terminal.press('allow', KEYS.enter);
  await terminal.sees('exit 0');
  expect(fs.existsSync(join(world.repo, 'x'))).toBe(true);
});

test('an answer from elsewhere closes the question at the terminal of "session send"', async () => {
  const world = askingWorld();
  await world.call('sessions.create', { worktree: true, worktreeName: 'task' });
  const terminal = new Terminal(world, 'coppice session send task "ask one\nask two"; echo "exit $?"');
  await terminal.sees(QUESTION);
  expect(await world.cli(['wait', 'task'])).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('│ one'),
  });
  expect((await world.json(['session', 'answer', 'task', 'allow'])).json).toMatchObject({ title: 'one' });
  await terminal.sees(/│ two\n.*Type allow/s);
  terminal.press('n', KEYS.enter);
  await terminal.sees(/rejected\nexit 0/);
});

test('"new" follows the agent, and Ctrl-C leaves it waiting for its answer', async () => {
  const world = askingWorld();
  const terminal = new Terminal(
    world,
    'trap : INT; coppice new --headless "say hello\nask one"; echo "exit $?"',
  );
  await terminal.sees(/hello\n.*Type allow/s);
  terminal.press(KEYS.ctrlC);
  await terminal.sees(/say-hello works on.*exit 0/s);
  const { key } = await waitingRow(world);
  await world.call('sessions.answer', { key, optionId: 'allow' });
  expect(await world.call('sessions.wait', { key })).toMatchObject({ state: 'idle', unseen: true });
});
