import { once } from 'node:events';
import * as protocol from '@openclaw/gateway-protocol';
import { onTestFinished } from 'vitest';
import { WebSocketServer } from 'ws';

const VALIDATORS = {
  connect: protocol.validateConnectParams,
  'worktrees.list': protocol.validateWorktreesListParams,
  'worktrees.remove': protocol.validateWorktreesRemoveParams,
  'worktrees.restore': protocol.validateWorktreesRestoreParams,
  'worktrees.gc': protocol.validateWorktreesGcParams,
  'sessions.list': protocol.validateSessionsListParams,
  'sessions.create': protocol.validateSessionsCreateParams,
};

export const record = (id, name, more = {}) => ({
  id,
  name,
  repoFingerprint: '0123456789abcdef',
  repoRoot: '/theirs/repo',
  path: `/theirs/worktrees/${name}`,
  branch: `openclaw/${name}`,
  baseRef: 'HEAD',
  ownerKind: 'manual',
  createdAt: 1,
  lastActiveAt: 1,
  ...more,
});

/**
 * Stands in for OpenClaw's gateway. It checks each request with OpenClaw's validators, knows worktrees by id alone,
 * gives sessions one to a page, and never answers gc. `changes` has every request but the listings.
 */
export async function serveAsOpenClaw({ worktrees = [], sessions = [] } = {}) {
  const changes = [];
  const answers = {
    connect: () => ({
      features: { methods: Object.keys(VALIDATORS) },
      auth: { scopes: ['operator.admin'] },
      policy: { tickIntervalMs: 30_000 },
    }),
    'worktrees.list': () => ({ worktrees }),
    'worktrees.remove': ({ id }) => ({ removed: true, snapshotRef: `refs/openclaw/snapshots/${id}` }),
    'worktrees.restore': ({ id }) => ({ ...worktrees.find((row) => row.id === id), removedAt: undefined }),
    'sessions.list': ({ offset = 0 }) => ({
      sessions: sessions.slice(offset, offset + 1),
      nextOffset: offset + 1 < sessions.length ? offset + 1 : null,
    }),
  };
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  server.on('connection', (socket) => {
    const send = (frame) => socket.send(JSON.stringify(frame));
    send({ type: 'event', event: 'connect.challenge', payload: { nonce: 'n', ts: 1 } });
    socket.on('message', (data) => {
      const { id, method, params } = JSON.parse(data);
      if (!/^connect$|\.list$/.test(method)) changes.push([method, params]);
      const ok = protocol.validateRequestFrame(JSON.parse(data)) && VALIDATORS[method]?.(params);
      if (!ok)
        send({
          type: 'res',
          id,
          ok: false,
          error: { code: 'INVALID_REQUEST', message: `invalid ${method}` },
        });
      else if (answers[method]) send({ type: 'res', id, ok, payload: answers[method](params) });
    });
  });
  await once(server, 'listening');
  onTestFinished(() => server.close());
  return { url: `ws://127.0.0.1:${server.address().port}`, changes };
}
