import fs from 'node:fs';
import { expect, test } from 'vitest';
import { addScriptedAgent } from '../engine/agents/scripted.ts';
import { serve } from '../support/gateway.ts';
import { KEYS, Terminal } from '../support/terminal.ts';
import { World } from '../support/world.ts';

const { enter, tab } = KEYS;

test('a worktree is created, removed with work in it, and restored', async () => {
  const world = new World();
  const terminal = new Terminal(world);
  await terminal.sees('No tasks yet');
  terminal.press('n', tab, 'fix-login', enter);
  await terminal.sees(/Manual\n❯ +fix-login.*Created/s);
  const [{ path }] = await world.records();
  world.sh('echo draft >draft.txt; echo KEY=1 >.env', path);
  terminal.press('d');
  await terminal.sees('1 uncommitted file (draft.txt)');
  terminal.press('y');
  await terminal.sees('u to undo');
  expect(fs.existsSync(path)).toBe(false);
  terminal.press('2');
  await terminal.sees('+draft');
  terminal.press(enter);
  await terminal.sees('Restored fix-login');
  expect(world.sh('cat draft.txt .env', path)).toBe('draft\nKEY=1');
});

test('a card is added, dispatched, reviewed and merged', async () => {
  const world = new World();
  world.addShellAgent();
  const terminal = new Terminal(world);
  await terminal.sees('No tasks yet');
  terminal.press('3nGreet', tab, 'echo hello >hello.txt', enter);
  await terminal.sees(/READY 1.*Added/s);
  terminal.press('D');
  await terminal.sees('REVIEW 1');
  terminal.press('o', tab);
  await terminal.sees(/Workboard.*\+hello/s);
  terminal.press('om');
  await terminal.sees(/merges cleanly.*y (commit and )?merge/s);
  terminal.press('y');
  await terminal.sees(/DONE 1.*Merged/s);
  expect(world.sh('git show main:hello.txt')).toBe('hello');
});

test.each(['embedded', 'gateway'])(
  "%s: an agent's spawn_task becomes a new session's first turn",
  async (mode) => {
    const world = new World();
    addScriptedAgent(world, 'exec');
    if (mode === 'gateway') await serve(world);
    const terminal = new Terminal(world, mode === 'embedded' ? 'coppice --embedded' : 'coppice');
    await terminal.sees(mode);
    terminal.press('nspawn Write notes | write notes.txt noted | Nobody has', tab, 'parent', enter);
    await terminal.sees(/Suggested task: Write notes.*Nobody has.*enter confirm/s);
    terminal.press('s', enter);
    await terminal.sees(/❯ +write-notes[^\n]*! done/);
    const { path } = (await world.records()).find(({ name }) => name.startsWith('write-notes'));
    await expect.poll(() => world.sh('cat notes.txt || true', path)).toBe('noted');
  },
);

test('the UI reconnects when its gateway comes back, and shows what it missed', async () => {
  const world = new World();
  await world.create('before');
  const gateway = await serve(world);
  const terminal = new Terminal(world);
  await terminal.sees(/gateway.*before/s);
  await gateway.close();
  await terminal.sees(/reconnecting.*before/s);
  await world.create('meanwhile');
  await serve(world);
  await terminal.sees(/gateway.*meanwhile.*clean/s);
  terminal.press('dy');
  await terminal.sees('Removed before');
});
