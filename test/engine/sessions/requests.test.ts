import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { embeddedClient } from '../../../source/api/embedded.ts';
import { askingWorld, rowsOf, waitingRow } from './asking.ts';

const clientOf = (world, options) => embeddedClient(world.service(), options);

test('a run with a refusal is kept unmerged, and says what was refused and how to allow it', async () => {
  const world = askingWorld();
  const result = await world.call('sessions.run', { prompt: 'write x y\nask npm test', merge: true });
  expect(result).toMatchObject({ exit: 'keep-alive', outcome: 'kept', denied: [{ title: 'npm test' }] });
  expect(result.reason).toMatch(/"npm test".*--permissions all/);
  expect(fs.existsSync(join(world.repo, 'x'))).toBe(false);
  expect(fs.existsSync(join(result.worktree.path, 'x'))).toBe(true);
});

test('"all" asks nobody, by the flag or by the agent\'s file, and the flag wins', async () => {
  const world = askingWorld('permissions = "all"');
  const run = (params) => world.call('sessions.run', { prompt: 'ask npm test', ...params });
  expect(await run({})).not.toHaveProperty('denied');
  expect(await run({ permissions: 'edits' })).toMatchObject({ denied: [{ title: 'npm test' }] });
});

test('a request is seen and answered from another service, and only the first answer counts', async () => {
  const world = askingWorld();
  const turn = clientOf(world, { asking: 'always' }).call('sessions.run', { prompt: 'ask one\nask two' });
  const { key, permission } = await waitingRow(world);
  expect(await world.call('sessions.wait', { key })).toMatchObject({ state: 'waiting', permission });
  await expect(world.call('sessions.answer', { key, optionId: 'yes' })).rejects.toThrow('not one of');
  const answers = await Promise.allSettled(
    ['allow', 'deny'].map((optionId) =>
      world.call('sessions.answer', { requestId: permission.id, optionId }),
    ),
  );
  expect(answers.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  if (answers[0].status === 'fulfilled') {
    expect(await world.call('sessions.wait', { key })).toMatchObject({ permission: { title: 'two' } });
    expect(await world.call('sessions.answer', { key, optionId: 'deny' })).toMatchObject({
      optionId: 'reject',
    });
  }
  // A person's own "no" is a choice, and not a refusal for want of anyone to ask.
  expect(await turn).toMatchObject({ exit: 'success' });
  expect(await turn).not.toHaveProperty('denied');
});

test("a UI in another service makes a turn wait, until it closes; a script's run never waits", async () => {
  const world = askingWorld();
  const ui = clientOf(world, { asUi: true });
  const script = await clientOf(world, { asking: 'never' }).call('sessions.run', { prompt: 'ask one' });
  expect(script.denied).toEqual([{ title: 'one' }]);

  const { key } = await world.call('sessions.create', { worktree: true });
  const turn = world.call('sessions.send', { key, message: 'ask two', wait: true });
  await waitingRow(world);
  await ui.close();
  expect(await turn).toMatchObject({ exit: 'success', denied: [{ title: 'two' }] });
  expect((await rowsOf(world)).find((row) => row.key === key)).toMatchObject({ state: 'idle', unseen: true });
});

test('a UI hears the output of a run in another service, and gets its suggestions', async () => {
  const world = askingWorld();
  const ui = clientOf(world, { asUi: true });
  const chats = [];
  ui.subscribe(({ event, payload }) => event === 'chat' && chats.push(payload));
  const go = join(world.root, 'go');
  const run = world.call('sessions.run', { prompt: `ask first\nsay hello\nspawn Later\nwait ${go}` });
  await world.call('sessions.answer', { key: (await waitingRow(world)).key, optionId: 'allow' });
  await expect.poll(() => chats.map(({ deltaText }) => deltaText).join('')).toContain('spawn_task: ');
  expect((await ui.call('taskSuggestions.list', {})).suggestions).toMatchObject([{ title: 'Later' }]);
  world.write(go, '');
  await run;
  await expect.poll(() => chats.at(-1).state).toBe('final');
});

test('stopping a waiting turn withdraws its request', async () => {
  const world = askingWorld();
  await clientOf(world, { asking: 'always' }).call('sessions.create', { worktree: true, message: 'ask one' });
  const { key } = await waitingRow(world);
  await world.call('sessions.stop', { key });
  expect(await world.call('sessions.wait', { key })).toMatchObject({ state: 'stopped' });
  await expect(world.call('sessions.answer', { key, optionId: 'allow' })).rejects.toThrow('not waiting');
});

test('a card with a refusal is blocked, and the dispatch lists it', async () => {
  const world = askingWorld();
  const add = (title, more) =>
    world.call('workboard.cards.create', {
      title,
      prompt: 'write x y\nask npm test',
      status: 'ready',
      ...more,
    });
  const { card } = await add('refused');
  await add('allowed', { permissions: 'all' });
  const { denied } = await world.call('workboard.cards.dispatch', { wait: true });
  expect(denied).toEqual([{ title: 'npm test', cardId: card.id }]);
  expect((await world.call('workboard.cards.list')).cards.map(({ status }) => status)).toEqual([
    'blocked',
    'review',
  ]);
});
