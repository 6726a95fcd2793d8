import { expect, test } from 'vitest';
import { serve, stateOf } from '../support/gateway.ts';
import { World } from '../support/world.ts';

const times = (amount, make) => Promise.all(Array.from({ length: amount }, make));

test('thousands of calls in a row, and hundreds at once, are no flood', async () => {
  const client = await (await serve(new World())).client();
  const list = () => client.call('worktrees.list', {});
  for (let round = 0; round < 3000; round++) await list();
  for (let round = 0; round < 10; round++) expect(await times(200, list)).toHaveLength(200);
});

test('a hundred clients connect at once, and each hears a whole turn in order', async () => {
  const world = new World();
  world.addShellAgent();
  const gateway = await serve(world);
  const clients = await times(100, () => gateway.client());
  const { key } = await clients[0].call('sessions.create', {});
  await clients[0].call('sessions.send', {
    key,
    message: 'for n in 1 2 3; do echo $n; sleep 0.05; done',
    wait: true,
  });
  await Promise.all(clients.map((client) => client.call('worktrees.list', {})));
  for (const { events } of clients)
    expect(events.map(({ payload }) => payload.deltaText ?? '').join('')).toBe('1\n2\n3\n');
});

test('an answer too big for a frame is an error, and the connection goes on', async () => {
  const world = new World();
  const { id, path } = await world.create();
  world.sh('seq 50000 >big.txt', path);
  const client = await (await serve(world, { frameBytes: 100_000 })).client();
  await expect(client.call('worktrees.diff', { id })).rejects.toMatchObject({
    code: 'limit',
    message: expect.stringMatching(/at most 98 KiB/),
  });
  expect((await client.call('worktrees.list', {})).worktrees).toHaveLength(1);
});

test('big answers wait for a client that asks for more than its buffer holds', async () => {
  const world = new World();
  const client = await (await serve(world, { congestedBytes: 500_000, bufferedBytes: 4_000_000 })).client();
  const task = { title: 't', prompt: 'x'.repeat(32_000), tldr: 'w', cwd: world.repo, sessionKey: 'k' };
  await times(20, () => client.call('taskSuggestions.create', task));
  const answers = await times(
    100,
    async () => (await client.call('taskSuggestions.list', {})).suggestions.length,
  );
  expect(new Set(answers)).toEqual(new Set([20]));
});

test('notices that a caller does not read are left out, and its call still ends', async () => {
  const world = new World();
  world.addShellAgent();
  const gateway = await serve(world);
  const [watcher, caller] = [await gateway.client(), await gateway.bare({ caps: ['call-notices'] })];
  const { key } = await watcher.call('sessions.create', {});
  caller.socket.pause();
  const answer = caller.request('sessions.send', {
    key,
    message: "head -c 60000000 /dev/zero | tr '\\0' x",
    wait: true,
  });
  await expect.poll(() => watcher.events.some(({ payload }) => payload.state === 'final')).toBe(true);
  caller.socket.resume();
  expect((await answer).payload.exit).toBe('success');
  expect(await stateOf(watcher, key)).toBe('idle');
  const notices = caller.heard('call.notice');
  expect(notices).toContainEqual(
    expect.objectContaining({ kind: 'warning', text: expect.stringMatching(/left out/) }),
  );
  expect(notices.reduce((sum, { text }) => sum + text.length, 0)).toBeLessThan(30_000_000);
});
