import { expect, onTestFinished, test } from 'vitest';
import { connectGateway } from '../../source/gateway/client.ts';
import { record, serveAsOpenClaw } from '../support/openclaw.ts';
import { World } from '../support/world.ts';

const worktrees = [
  record('aaaa-1', 'task'),
  record('bbbb-1', 'old', { removedAt: 9 }),
  record('bbbb-2', 'old', { removedAt: 5 }),
  record('cccc-1', 'twin', { ownerKind: 'session' }),
  record('cccc-2', 'twin', { repoRoot: '/theirs/other', path: '/theirs/elsewhere/twin' }),
];
const sessions = [
  { key: 'agent:main:main', kind: 'direct', updatedAt: null },
  {
    key: 'agent:dev:dashboard:1',
    kind: 'direct',
    sessionId: '12345678-9',
    displayName: 'Fix it',
    status: 'timeout',
    updatedAt: 7,
    worktree: { id: 'aaaa-1', branch: 'openclaw/task', repoRoot: '/theirs/repo' },
  },
];

async function connect() {
  const { url, changes } = await serveAsOpenClaw({ worktrees, sessions });
  const client = await connectGateway({ url, token: 't' }, { suggestions: true });
  onTestFinished(() => client.close());
  return { client, changes };
}

test('only methods that OpenClaw advertises, and answers as we do, are offered', async () => {
  const { client } = await connect();
  expect(client.obstacle('worktrees.remove')).toBeUndefined();
  for (const name of ['worktrees.merge', 'worktrees.create', 'sessions.create']) {
    expect(client.obstacle(name)).toBe(`This gateway does not offer ${name}.`);
  }
  expect(client.restoresExactly).toBe(false);
});

test.each(['task', 'openclaw/task', 'aaaa', '/theirs/worktrees/task/src'])(
  '%s names a worktree',
  async (id) => {
    const { client, changes } = await connect();
    const events = [];
    client.subscribe(({ event }) => events.push(event));
    await client.call('worktrees.remove', { id, details: true, ifLossless: false });
    expect(changes).toEqual([['worktrees.remove', { id: 'aaaa-1' }]]);
    expect(events).toEqual(['worktrees.changed']);
  },
);

test('what OpenClaw would do otherwise than asked is never sent', async () => {
  const { client, changes } = await connect();
  for (const [name, params, code] of [
    ['worktrees.remove', { id: 'task', ifLossless: true }, 'refused'],
    ['worktrees.remove', { id: 'twin' }, 'ambiguous'],
    ['worktrees.remove', { id: 'tsak' }, 'not-found'],
    ['worktrees.remove', { id: 'old' }, 'refused'],
    ['worktrees.restore', { id: 'old', name: 'new' }, 'refused'],
    ['worktrees.gc', { dryRun: true }, 'refused'],
    ['sessions.create', { worktree: true }, 'refused'],
  ]) {
    await expect(client.call(name, params), JSON.stringify(params)).rejects.toMatchObject({ code });
  }
  expect(changes).toEqual([]);
});

test.each([
  [{ ownerKind: 'session' }, ['cccc-1']],
  [{ repoRoot: '/theirs/other/src' }, ['cccc-2']],
  [{ repoRoot: '/theirs/elsewhere/twin' }, ['cccc-2']],
])('the list is narrowed here by %j', async (filter, ids) => {
  const { client } = await connect();
  expect((await client.call('worktrees.list', filter)).worktrees.map(({ id }) => id)).toEqual(ids);
});

test('remove, restore and session list work as commands', async () => {
  const { url, changes } = await serveAsOpenClaw({ worktrees, sessions });
  const world = new World();
  world.env.COPPICE_GATEWAY_TOKEN = 't';
  const run = (...args) => world.cli([...args, '--gateway', url]);
  expect((await run('remove', 'task')).stdout).toMatch(/^Removed task\..*without ignored files/);
  expect((await run('restore', 'old')).stderr).toContain('Taking the newest, bbbb-1');
  expect(changes).toEqual([
    ['worktrees.remove', { id: 'aaaa-1' }],
    ['worktrees.restore', { id: 'bbbb-1' }],
  ]);
  expect((await run('session', 'list')).stdout).toMatch(
    /main +idle.*\n12345678 +dev +failed .* task +Fix it\n$/,
  );
});

test('a call that the gateway cannot cancel is abandoned', async () => {
  const { client } = await connect();
  const controller = new AbortController();
  const call = client.call('worktrees.gc', {}, controller);
  controller.abort();
  await expect(call).rejects.toMatchObject({ code: 'interrupted' });
});
