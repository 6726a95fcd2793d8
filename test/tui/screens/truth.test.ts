import fs from 'node:fs';
import { expect, test } from 'vitest';
import { World } from '../../support/world.ts';
import { ENTER, ESC, open, TAB, uiClient, withCommit } from '../open.ts';

/** A real client, some of whose methods are wrapped. */
function wrapping(world, wrappers, overrides = {}) {
  const real = uiClient(world);
  const call = (name, params, options) =>
    (wrappers[name] ?? ((go) => go()))(() => real.call(name, params, options), options);
  return { ...real, call, ...overrides };
}

test("a failed agent's row says so, with the reason, until someone looks at its output", async () => {
  const world = new World();
  world.addShellAgent();
  await world.create('other');
  const screen = await open(world);
  await screen.client.call('sessions.create', { worktree: true, worktreeName: 'bad', message: 'exit 9' });
  await screen.sees(/bad .*✗ failed/);
  screen.press('k');
  await screen.sees(/\[Agent\].*❯ exit 9.*✗ [^\n]*9/s);
  expect((await world.call('sessions.list')).sessions[0].unseen).toBe(true);
  screen.press('J');
  await screen.sees(/bad .*○ clean/);
});

test("a session's usage is shown, with a cost only if there is one", async () => {
  const world = new World();
  world.addShellAgent();
  for (const label of ['free', 'paid']) await world.call('sessions.create', { label });
  const used = (row) => ({
    ...row,
    usage: { inputTokens: 12_345, outputTokens: 800, costUsd: row.label === 'paid' ? 0.41 : undefined },
  });
  const client = wrapping(world, {
    'sessions.list': async (go) => ({ sessions: (await go()).sessions.map(used) }),
  });
  const screen = await open(world, { client });
  await screen.sees('12.3k tokens in, 800 out · $0.41');
  screen.press('j');
  await screen.sees('12.3k tokens in, 800 out · no worktree');
});

test("the connection's warning is shown at the start, and after reconnecting", async () => {
  const world = new World();
  const listeners = [];
  const connection = { mode: 'gateway', url: 'ws://here', connected: true, warning: 'The gateway is older.' };
  const subscribe = (listener) => listeners.push(listener) && (() => {});
  await world.create();
  const screen = await open(world, { client: wrapping(world, {}, { connection, subscribe }) });
  const become = (connected) => {
    connection.connected = connected;
    for (const listener of listeners) listener({ event: 'connection', payload: connection });
  };
  await screen.sees(/○ clean.*! The gateway is older/s);
  screen.press(ESC);
  become(false);
  await screen.sees(/reconnecting.*\? unknown/s);
  expect(screen.text()).not.toContain('older');
  become(true);
  await screen.sees(/○ clean.*! The gateway is older/s);
});

test('a removal promises no more than the server restores', async () => {
  const world = new World();
  await world.create();
  const screen = await open(world, { client: wrapping(world, {}, { restoresExactly: false }) });
  screen.press('d');
  await screen.sees('does not bring back ignored');
  expect(screen.text()).not.toContain('everything');
  screen.press('y');
  await screen.sees('u to undo, but for ignored and staged files');
  screen.press('u');
  await screen.sees('Restored task, without ignored and staged files');
  screen.press('2');
  await screen.sees(/No snapshots.*without its ignored/s);
});

test('the cursor keeps its row through changes and an empty filter, and goes to a new one', async () => {
  const world = new World();
  for (const name of ['last', 'next', 'mine', 'first']) await world.create(name);
  const screen = await open(world);
  screen.press('j');
  await world.create('newer');
  await screen.sees(/newer.*❯ +mine/s);
  screen.press('/zz');
  await screen.sees('Nothing matches');
  screen.press(ESC);
  await screen.sees(/❯ +mine/);
  screen.press('4');
  for (const id of ['newer', 'first', 'mine']) await world.call('worktrees.remove', { id });
  await screen.sees(/cleanup +mine/);
  screen.press('1');
  await screen.sees(/Manual\n❯ +next/);
  screen.press('/last', ENTER, 'n', TAB, 'made', ENTER);
  await screen.sees(/❯ +made/);
});

test('with rows marked, a key acts on them or says why not', async () => {
  const world = new World();
  const [, marked] = [await world.create('plain'), await world.create('marked')];
  const screen = await open(world);
  screen.press(' ');
  for (const key of ['m', 'a', 'e', 'o', ENTER]) {
    screen.press(key);
    await screen.sees('acts on one row at a time');
    screen.press(TAB);
    await screen.lacks('acts on one row at a time');
  }
  screen.press('/plain', ENTER, 'd');
  await screen.sees('The filter hides 1 marked row');
  screen.press(ESC);
  await screen.lacks('filter:');
  screen.press('y');
  await expect.poll(() => screen.terminal.copied).toEqual([marked.path]);
});

test('a status that fails is unknown, not what it last was', async () => {
  const world = new World();
  await world.create();
  let isBroken = false;
  const status = (go) => (isBroken ? Promise.reject(new Error('git is gone')) : go());
  const screen = await open(world, { client: wrapping(world, { 'worktrees.status': status }) });
  await screen.sees('○ clean');
  isBroken = true;
  screen.press('R');
  await screen.sees(/\? unknown.*git is gone/s);
  isBroken = false;
  screen.press('R');
  await screen.sees('○ clean');
});

test('⚡ goes when the conflict is mended in a row that is out of view', async () => {
  const world = new World();
  const [hidden, shown] = [await world.create('hidden'), await world.create('shown')];
  for (const { path } of [hidden, shown]) world.sh('pwd >b.txt', path);
  const screen = await open(world);
  await screen.sees('would conflict with hidden');
  screen.press('/shown', ENTER);
  await screen.sees('filter: shown');
  world.sh('git checkout -q b.txt', hidden.path);
  await screen.lacks('⚡');
});

test('in a window too small to show anything, only quitting works', async () => {
  const world = new World();
  const { path } = await world.create();
  const called = [];
  const client = wrapping(world, { 'worktrees.remove': () => called.push('remove') });
  const screen = await open(world, { client, width: 30, height: 6 });
  await screen.sees('too small');
  screen.press('dyq');
  await expect.poll(() => screen.terminal.hasQuit).toBe(true);
  expect([called, fs.existsSync(path)]).toEqual([[], true]);
});

test("a call's warnings are shown, those of a dry run too", async () => {
  const world = new World();
  await withCommit(world, 'work');
  await world.create('extra');
  const warning = (text) => (go, options) => {
    options.onNotice({ kind: 'warning', text });
    return go();
  };
  const client = wrapping(world, {
    'worktrees.remove': warning('vite is still working there.'),
    'worktrees.merge': warning('A hook cannot run.'),
  });
  const screen = await open(world, { client });
  screen.press('dy');
  await screen.sees('! Removed extra; u to undo. vite is still working there.');
  screen.press('m');
  await screen.sees(/! A hook cannot run.*merges cleanly/s);
});
