import { once } from 'node:events';
import { expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { World } from '../support/world.ts';

/** Shakes hands as the first release did, and knows only `sessions.list`. */
async function olderGateway(world) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  world.defer(() => server.close());
  const methods = [];
  const answers = {
    connect: {
      server: { version: '0.1.0' },
      features: { methods: ['sessions.list', 'calls.scopes'] },
      auth: { scopes: ['operator.admin'] },
      policy: { tickIntervalMs: 30_000 },
    },
    'calls.scopes': { scopes: { 'sessions.list': 'operator.read' } },
    'sessions.list': { sessions: [] },
  };
  server.on('connection', (socket) => {
    socket.send(JSON.stringify({ type: 'event', event: 'connect.challenge' }));
    socket.on('message', (frame) => {
      const { id, method } = JSON.parse(frame);
      methods.push(method);
      const error = {
        code: 'INVALID_REQUEST',
        message: `unknown method: ${method}`,
        details: { coppiceCode: 'unknown-method' },
      };
      socket.send(
        JSON.stringify({
          type: 'res',
          id,
          ...(answers[method] ? { ok: true, payload: answers[method] } : { ok: false, error }),
        }),
      );
    });
  });
  await once(server, 'listening');
  const flags = ['--gateway', `ws://127.0.0.1:${server.address().port}`];
  return {
    methods,
    run: (...args) => world.json([...args, ...flags], { env: { COPPICE_GATEWAY_TOKEN: 'any' } }),
  };
}

test('an older gateway still serves what it knows, and is named as the cause of the rest', async () => {
  const { run, methods } = await olderGateway(new World());
  expect(await run('session', 'list')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('runs Coppice 0.1.0'),
  });
  expect(await run('wait', 'task')).toMatchObject({
    code: 1,
    json: { error: { hint: expect.stringContaining('gateway stop') } },
  });
  expect(methods).not.toContain('calls.introduce');
});
