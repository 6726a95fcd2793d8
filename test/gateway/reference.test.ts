import * as schemas from '@openclaw/gateway-protocol/schema';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { SERVED_METHODS } from '../../source/api/methods.ts';
import { serve } from '../support/gateway.ts';
import { World } from '../support/world.ts';

const SCHEMAS = { ...schemas };

/** Checks a value against one of OpenClaw's published schemas. */
function conforming(name, value) {
  const schema = z.fromJSONSchema(JSON.parse(JSON.stringify(SCHEMAS[`${name}Schema`])));
  expect(schema.safeParse(value).error, name).toBeUndefined();
  return value;
}

async function connected(limits = {}) {
  const world = new World();
  world.addShellAgent();
  const gateway = await serve(world, limits);
  const client = await gateway.reference({ caps: ['task-suggestions'] });
  const ask = async (schema, method, params) => conforming(schema, await client.request(method, params));
  return { world, gateway, client, ask };
}

test('the schema check itself refuses a missing or an extra key', () => {
  expect(() => conforming('TickEvent', {})).toThrow();
  expect(() => conforming('TickEvent', { ts: 1, extra: 1 })).toThrow();
});

test('hello-ok advertises every method, and ticks follow', async () => {
  const { client } = await connected({ tickMs: 500 });
  const { features, policy } = conforming('HelloOk', client.hello);
  expect(features.methods).toEqual(expect.arrayContaining(Object.keys(SERVED_METHODS)));
  expect(features.events).toEqual(
    expect.arrayContaining(['tick', 'chat', 'sessions.changed', 'task.suggestion']),
  );
  expect(policy.maxPayload).toBe(25 * 1024 * 1024);
  await expect.poll(() => client.heard('tick')).not.toEqual([]);
  conforming('TickEvent', client.heard('tick')[0]);
});

test('every kind of frame has the published shape', async () => {
  const { gateway } = await connected();
  const bare = await gateway.bare();
  await bare.request('worktrees.list');
  await bare.request('worktrees.restore', { id: 'nothing' });
  await gateway.close();
  expect(await bare.closed).toEqual({ code: 1001, reason: 'the gateway is stopping' });
  for (const frame of bare.frames) conforming(frame.type === 'res' ? 'ResponseFrame' : 'EventFrame', frame);
  expect(bare.frames[0].payload).toEqual({ nonce: expect.any(String), ts: expect.any(Number) });
  conforming('ShutdownEvent', bare.heard('shutdown')[0]);
});

test('a worktree is created, listed, removed and restored', async () => {
  const { world, client, ask } = await connected();
  const { id, path } = await ask('WorktreeRecord', 'worktrees.create', {
    repoRoot: world.repo,
    name: 'task',
  });
  world.sh('echo work >new.txt', path);
  const { branches } = await ask('WorktreesBranchesResult', 'worktrees.branches', { repoRoot: world.repo });
  expect(branches).toContainEqual({ name: 'main', kind: 'local' });
  expect((await ask('WorktreesRemoveResult', 'worktrees.remove', { id })).removed).toBe(true);
  expect((await ask('WorktreesListResult', 'worktrees.list')).worktrees[0].removedAt).toBeGreaterThan(0);
  await ask('WorktreeRecord', 'worktrees.restore', { id });
  expect(world.sh('cat new.txt', path)).toBe('work');
  expect(await ask('WorktreesGcResult', 'worktrees.gc')).toEqual({
    removed: [],
    orphansDeleted: 0,
    snapshotsPruned: 0,
  });
  await expect.poll(() => client.heard('worktrees.lifecycle').map(({ type }) => type)).toContain('restore');
  expect(client.heard('worktrees.changed')).not.toEqual([]);
});

test('a session streams its turns as chat events', async () => {
  const { client, ask } = await connected();
  const first = { worktree: true, worktreeName: 'chat', message: 'echo hello' };
  const { key, runStarted, worktree } = await ask('SessionsCreateResult', 'sessions.create', first);
  expect(runStarted).toBe(true);
  const { runId } = await client.request('sessions.send', { key, message: 'echo x >dirty; exit 1' });
  await expect.poll(() => client.heard('chat').at(-1)).toMatchObject({ runId, state: 'error' });
  const chat = client.heard('chat').map((event) => conforming('ChatEvent', event));
  expect(chat).toContainEqual(expect.objectContaining({ sessionKey: key, deltaText: 'hello\n' }));
  expect(chat.map(({ state }) => state)).toContain('final');
  expect((await client.request('sessions.list')).sessions).toMatchObject([
    { key, worktree: { id: worktree.id } },
  ]);
  expect(client.heard('sessions.changed')).not.toEqual([]);

  const { worktreePreserved, ...deleted } = await client.request('sessions.delete', { key });
  expect(worktreePreserved).toEqual({ ...worktree, reason: 'dirty' });
  // OpenClaw has no reason that means "dirty".
  conforming('SessionsDeleteResult', {
    ...deleted,
    worktreePreserved: { ...worktreePreserved, reason: 'busy' },
  });
});

test('suggestions are created, listed, accepted and dismissed', async () => {
  const { world, client, ask } = await connected();
  const task = { title: 'Tidy up', prompt: 'true', tldr: 'Why', cwd: world.repo, sessionKey: 'agent:main:x' };
  const first = await ask('TaskSuggestionsCreateResult', 'taskSuggestions.create', task);
  const second = await ask('TaskSuggestionsCreateResult', 'taskSuggestions.create', task);
  expect((await ask('TaskSuggestionsListResult', 'taskSuggestions.list')).suggestions).toHaveLength(2);
  await ask('TaskSuggestionsAcceptResult', 'taskSuggestions.accept', { taskId: first.taskId });
  await ask('TaskSuggestionsDismissResult', 'taskSuggestions.dismiss', { taskId: second.taskId });
  const events = client.heard('task.suggestion').map((event) => conforming('TaskSuggestionEvent', event));
  expect(events.map((event) => event.resolution ?? event.action)).toEqual([
    'created',
    'created',
    'accepted',
    'dismissed',
  ]);
});

test('a card is created, moved, dispatched and deleted', async () => {
  const { world, client } = await connected();
  const workspace = { kind: 'worktree', path: world.repo };
  const { card } = await client.request('workboard.cards.create', {
    title: 'echo work >card.txt',
    workspace,
  });
  await expect.poll(() => client.heard('workboard.changed')).not.toEqual([]);
  expect((await client.request('workboard.cards.move', { id: card.id, status: 'ready' })).card.status).toBe(
    'ready',
  );
  expect(await client.request('workboard.cards.dispatch')).toMatchObject({
    started: [{ cardId: card.id }],
    startFailures: [],
  });
  const listed = async () => (await client.request('workboard.cards.list')).cards;
  await expect.poll(listed).toMatchObject([{ status: 'review', workspace: { sourcePath: world.repo } }]);
  expect(world.sh('cat card.txt', (await listed())[0].workspace.path)).toBe('work');
  await client.request('workboard.cards.delete', { id: card.id });
  expect(await listed()).toEqual([]);
});

test('the reference client understands a refused token and a missing scope', async () => {
  const { gateway } = await connected();
  await expect(gateway.reference({ token: 'wrong' })).rejects.toMatchObject({
    details: { code: 'AUTH_TOKEN_MISMATCH' },
  });
  const reader = await gateway.reference({ token: await gateway.tokenFor('operator.read') });
  await expect(reader.request('worktrees.gc')).rejects.toMatchObject({
    gatewayCode: 'FORBIDDEN',
    message: 'missing scope: operator.admin',
    details: { code: 'MISSING_SCOPE', missingScope: 'operator.admin' },
  });
});
