import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { embeddedClient } from '../../../source/api/embedded.ts';
import { offerInit } from '../../../source/tui/dialogs/init/index.tsx';
import { World } from '../../support/world.ts';
import { ENTER, ESC, open } from '../open.ts';

async function answer(screen, title, key) {
  await screen.sees(title);
  await expect.poll(() => screen.store.dialogs.isGuarded).toBe(false);
  screen.press(key);
  await screen.lacks(title);
}

test('init is offered once, with what it would write', async () => {
  const world = new World();
  world.sh('touch Cargo.toml Cargo.lock');
  const screen = await open(world, { height: 45 });
  await screen.sees('cargo test --workspace');
  await answer(screen, 'ready to run?', 'n');
  await offerInit(screen.store);
  expect([screen.store.dialogs.current, fs.existsSync(join(world.repo, '.coppice.toml'))]).toEqual([
    undefined,
    false,
  ]);
  screen.press('I');
  await answer(screen, 'ready to run?', 'y');
  await screen.sees('Wrote .coppice.toml');
});

test('a command is shown before it starts, Esc calls it off, and its port comes to the row', async () => {
  const world = new World();
  world.write(join(world.root, 'server.cjs'), "require('net').createServer().listen(0, '127.0.0.1');");
  world.write(join(world.repo, '.coppice.toml'), `[commands]\ndev = 'exec node "$ROOT/server.cjs"'\n`);
  await world.create();
  const client = embeddedClient(world.service(), { asksTrust: true });
  const screen = await open(world, { client });
  for (const [key, outcome] of [
    [ESC, 'Starting dev was cancelled'],
    ['y', /task .*dev:\d+/],
  ]) {
    screen.press('!');
    await answer(screen, 'Commands in task', ENTER);
    await screen.sees(/│ exec node.*Waiting for your answer/s);
    await answer(screen, 'Trust this repository', key);
    await screen.sees(outcome);
  }
  screen.press('Z');
  await screen.lacks(/dev:\d+/);
});
