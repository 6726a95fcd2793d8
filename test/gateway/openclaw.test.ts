import { once } from 'node:events';
import * as protocol from '@openclaw/gateway-protocol';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { connectGateway } from '../../source/gateway/client.ts';

const VALIDATORS = {
  connect: protocol.validateConnectParams,
  'worktrees.list': protocol.validateWorktreesListParams,
  'worktrees.remove': protocol.validateWorktreesRemoveParams,
  'worktrees.gc': protocol.validateWorktreesGcParams,
  'sessions.list': protocol.validateSessionsListParams,
};

/** Stands in for OpenClaw's gateway: it checks each request with OpenClaw's validators, and never answers gc. */
async function connectToStandIn() {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  const hello = {
    features: { methods: Object.keys(VALIDATORS) },
    auth: { scopes: ['operator.admin'] },
    policy: { tickIntervalMs: 30_000 },
  };
  server.on('connection', (socket) => {
    const send = (frame) => socket.send(JSON.stringify(frame));
    send({ type: 'event', event: 'connect.challenge', payload: { nonce: 'n', ts: 1 } });
    socket.on('message', (data) => {
      const { id, method, params } = JSON.parse(data);
      const ok = protocol.validateRequestFrame(JSON.parse(data)) && VALIDATORS[method](params);
      const outcome = ok
        ? { payload: method === 'connect' ? hello : params }
        : { error: { code: 'INVALID_REQUEST', message: `invalid ${method} params` } };
      if (method !== 'worktrees.gc') send({ type: 'res', id, ok, ...outcome });
    });
  });
  await once(server, 'listening');
  onTestFinished(() => server.close());
  const client = await connectGateway(
    { url: `ws://127.0.0.1:${server.address().port}`, token: 't' },
    { suggestions: true },
  );
  onTestFinished(() => client.close());
  return client;
}

test('only methods that OpenClaw advertises, and answers as we do, are offered', async () => {
  const client = await connectToStandIn();
  expect(client.obstacle('worktrees.remove')).toBeUndefined();
  for (const name of ['worktrees.merge', 'worktrees.restore', 'sessions.list']) {
    expect(client.obstacle(name)).toBe(`This gateway does not offer ${name}.`);
  }
});

test('a parameter of our own is left out only if that changes nothing', async () => {
  const client = await connectToStandIn();
  const events = [];
  client.subscribe(({ event }) => events.push(event));
  expect(await client.call('worktrees.remove', { id: 'a', details: true, ifLossless: false })).toEqual({
    id: 'a',
  });
  expect(events).toEqual(['worktrees.changed']);
  await expect(client.call('worktrees.remove', { id: 'a', ifLossless: true })).rejects.toMatchObject({
    code: 'refused',
    message: 'invalid worktrees.remove params',
  });
});

test('a call that the gateway cannot cancel is abandoned', async () => {
  const client = await connectToStandIn();
  const controller = new AbortController();
  const call = client.call('worktrees.gc', {}, controller);
  controller.abort();
  await expect(call).rejects.toMatchObject({ code: 'interrupted' });
});
