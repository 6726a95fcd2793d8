import { once } from 'node:events';
import net from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connectParams, serve } from '../support/gateway.ts';
import { World } from '../support/world.ts';

const MIB = 1024 * 1024;

/** Each test ends by showing that a client who was there all along is still served. */
function scenario(name, limits, run) {
  test(name, async () => {
    const world = new World();
    world.addShellAgent();
    const gateway = await serve(world, limits);
    const other = await gateway.client();
    await run(gateway, world, other);
    expect(await other.call('taskSuggestions.list', {})).toEqual({ suggestions: [] });
  });
}

const BAD_HANDSHAKES = [
  ['a wrong token', { auth: { token: 'wrong' } }, 1008, /unauthorized: the token is wrong/],
  ['no token', { auth: undefined }, 1008, /unauthorized: no token/],
  ['an older protocol', { minProtocol: 2, maxProtocol: 3 }, 1002, /protocol mismatch/],
  ['a newer protocol', { minProtocol: 5, maxProtocol: 5, client: 'new' }, 1002, /protocol mismatch/],
  ['another role', { role: 'node' }, 1008, /role/],
  ['scopes that are no list', { scopes: 'all' }, 1008, /scopes/],
];

for (const [what, changes, code, why] of BAD_HANDSHAKES) {
  scenario(`connecting with ${what} closes with ${code}`, {}, async (gateway) => {
    const bare = await gateway.stranger();
    const { error } = await bare.request('connect', connectParams(gateway.token, changes));
    expect(error).toMatchObject({ code: 'INVALID_REQUEST', message: expect.stringMatching(why) });
    expect(await bare.closed).toEqual({ code, reason: expect.stringMatching(why) });
  });
}

scenario(
  'nothing but connect is taken first, and a refused client gets no second try',
  {},
  async (gateway, world) => {
    const bare = await gateway.stranger();
    const first = bare.request('worktrees.list');
    bare.request('connect', connectParams(gateway.token));
    bare.request('worktrees.create', { repoRoot: world.repo });
    expect((await first).error.message).toBe('The first request must be connect.');
    expect((await bare.closed).code).toBe(1008);
    expect(bare.frames.filter(({ type }) => type === 'res')).toHaveLength(1);
    expect(await world.records()).toEqual([]);
  },
);

scenario('broken JSON ends a handshake, and later costs only that frame', {}, async (gateway) => {
  const stranger = await gateway.stranger();
  expect((await stranger.send('{"type": ☃')).error.message).toMatch(/not valid JSON/);
  expect((await stranger.closed).code).toBe(1008);
  const bare = await gateway.bare();
  expect((await bare.send('{"type":"req","id":"cut","met', 'cut')).error.message).toMatch(/not valid JSON/);
  for (const text of ['null', '[]', '7', '{"type":"req","id":7,"method":"x"}']) {
    expect((await bare.send(text)).error.message).toMatch(/Invalid request frame/);
  }
  expect((await bare.request('worktrees.list')).ok).toBe(true);
});

scenario('a wrong method or parameter is named', {}, async (gateway) => {
  const bare = await gateway.bare();
  for (const [method, params, why] of [
    ['worktrees.explode', {}, /unknown method: worktrees.explode/],
    ['constructor', {}, /unknown method/],
    ['worktrees.list', { colour: 1 }, /unknown key "colour"/],
    ['worktrees.create', { repoRoot: 'relative' }, /repoRoot: must be an absolute path/],
    ['sessions.create', { worktreeName: 'x' }, /need worktree: true/],
    ['calls.cancel', { id: 1 }, /id/],
  ]) {
    expect((await bare.request(method, params)).error).toMatchObject({
      code: 'INVALID_REQUEST',
      message: expect.stringMatching(why),
    });
  }
});

scenario('a name or base ref that begins with a dash is no option to git', {}, async (gateway, world) => {
  const bare = await gateway.bare();
  const output = `--output=${join(world.root, 'written')}`;
  for (const text of ['-b', '--force', '--detach', '-', output]) {
    for (const [method, params] of [
      ['worktrees.create', { repoRoot: world.repo, name: text }],
      ['worktrees.create', { repoRoot: world.repo, baseRef: text }],
      ['sessions.create', { worktree: true, worktreeName: text }],
      ['sessions.create', { worktree: true, worktreeBaseRef: text }],
    ]) {
      expect((await bare.request(method, params)).error?.details.coppiceCode, text).toMatch(
        /invalid-name|bad-ref/,
      );
    }
  }
  expect(world.sh('git branch --format="%(refname)"; ls "$ROOT" | grep written || true')).toBe(
    'refs/heads/main',
  );
  expect(await world.records()).toEqual([]);
});

scenario('frames are limited to 64 KiB before the handshake and 25 MiB after', {}, async (gateway) => {
  const stranger = await gateway.stranger();
  stranger.request('connect', connectParams(gateway.token, { userAgent: 'x'.repeat(64 * 1024) }));
  expect((await stranger.closed).code).toBe(1009);
  const bare = await gateway.bare();
  const frame = '{"type":"req","id":"big","method":"worktrees.list"}';
  expect((await bare.send(frame.padEnd(25 * MIB), 'big')).ok).toBe(true);
  bare.send(frame.padEnd(25 * MIB + 1));
  expect((await bare.closed).code).toBe(1009);
});

scenario('deep or sprawling JSON is refused, and brackets in a string are not', {}, async (gateway) => {
  const bare = await gateway.bare();
  const send = (params) =>
    bare.send(`{"type":"req","id":"a","method":"sessions.list","params":${params}}`, 'a');
  expect((await send('['.repeat(MIB) + ']'.repeat(MIB))).error.message).toMatch(/nested more than 64 levels/);
  expect((await send(`[${'{},'.repeat(MIB)}{}]`)).error.message).toMatch(/more than 100000 values/);
  expect((await send(JSON.stringify({ agentId: `\\"${'['.repeat(500)}\\` }))).ok).toBe(true);
});

scenario("a browser's Origin and plain HTTP are refused", {}, async (gateway) => {
  for (const origin of ['https://example.invalid', gateway.url.replace('ws', 'http'), 'null']) {
    await expect(gateway.stranger({ origin })).rejects.toThrow('403');
  }
  expect((await fetch(gateway.url.replace('ws', 'http'))).status).toBe(426);
});

scenario('a flood is refused, and then dropped', {}, async (gateway) => {
  const bare = await gateway.bare();
  for (let sent = 0; sent < 20_000; sent++) bare.request('worktrees.list');
  expect(await bare.closed).toEqual({ code: 1008, reason: 'flood: too many requests' });
  expect(bare.frames.find(({ error }) => error).error).toMatchObject({
    code: 'UNAVAILABLE',
    message: expect.stringMatching(/^Too many requests/),
  });
});

scenario('a flood of pings is dropped', {}, async (gateway) => {
  const bare = await gateway.bare();
  for (let sent = 0; sent < 2000; sent++) bare.socket.ping();
  expect((await bare.closed).code).toBe(1006);
});

scenario('a client that never shakes hands is dropped', { handshakeMs: 6000 }, async (gateway) => {
  const stranger = await gateway.stranger();
  const mute = net.connect(Number(new URL(gateway.url).port), '127.0.0.1').resume();
  onTestFinished(() => mute.destroy());
  await once(mute, 'close');
  expect(await stranger.closed).toEqual({ code: 1008, reason: 'handshake timeout' });
});

scenario('a client that answers no ping is dropped', { tickMs: 200 }, async (gateway) => {
  const bare = await gateway.bare({}, { autoPong: false });
  expect(await bare.closed).toEqual({ code: 1008, reason: 'silent: no answer to pings' });
});

scenario(
  'a client that never reads is dropped',
  { bufferedBytes: MIB, connections: 2 },
  async (gateway, world, other) => {
    const bare = await gateway.bare({ caps: ['task-suggestions'] });
    bare.socket.pause();
    const task = { title: 't', prompt: 'x'.repeat(32_000), tldr: 'w', cwd: world.repo, sessionKey: 'k' };
    const sent = 600;
    for (let round = 0; round < sent; round++) {
      const { taskId } = await other.call('taskSuggestions.create', task);
      await other.call('taskSuggestions.dismiss', { taskId });
    }
    // Its place is free again although it has still read nothing.
    await expect.poll(() => gateway.stranger()).toBeDefined();
    bare.socket.resume();
    await bare.closed;
    expect(bare.heard('task.suggestion').length).toBeLessThan(sent);
  },
);

scenario('clients past the limit on handshakes are told to come back', { strangers: 2 }, async (gateway) => {
  const [first] = [await gateway.stranger(), await gateway.stranger()];
  await expect(gateway.stranger()).rejects.toThrow('503');
  await first.request('connect', connectParams(gateway.token));
  await gateway.bare();
});
