import * as protocol from '@openclaw/gateway-protocol';
import { expect, test } from 'vitest';
import { serve } from '../support/gateway.ts';
import { World } from '../support/world.ts';

async function setUp() {
  const world = new World();
  world.addShellAgent();
  const { request } = await (await serve(world)).reference();
  const labels = async (filter) =>
    (await request('sessions.list', filter)).sessions.map(({ label }) => label);
  return { world, request, labels };
}

test("OpenClaw's keys for presentation are accepted, and its filters applied", async () => {
  const { request, labels } = await setUp();
  for (const displayName of ['One', 'Two']) {
    const params = { displayName, model: 'm', thinkingLevel: 'low', fork: false, attachments: [] };
    expect(protocol.validateSessionsCreateParams(params)).toBe(true);
    await request('sessions.create', params);
  }
  const all = await labels({
    includeGlobal: true,
    includeDerivedTitles: true,
    archived: false,
    activeMinutes: 600,
  });
  expect(all.toSorted()).toEqual(['One', 'Two']);
  expect(await labels({ offset: 1, limit: 1 })).toEqual([all[1]]);
  expect(await labels({ search: 'tWO', limit: 1 })).toEqual(['Two']);
  expect(await labels({ label: 'One' })).toEqual(['One']);
  for (const filter of [{ archived: true }, { activeOnly: true }, { spawnedBy: 'x' }, { agentId: 'other' }])
    expect(await labels(filter)).toEqual([]);
});

test("no key of OpenClaw's schema for sessions.list is unknown", async () => {
  const { request } = await setUp();
  for (const key of Object.keys(protocol.SessionsListParamsSchema.properties)) {
    const answer = await request('sessions.list', { [key]: true }).catch(({ message }) => message);
    expect(JSON.stringify(answer)).not.toContain('unknown key');
  }
});

test('a key that would limit the work or keep something is honoured or refused, never ignored', async () => {
  const { request, labels } = await setUp();
  await expect(request('sessions.create', { permissionMode: 'read-only' })).rejects.toThrow('permissionMode');
  const { key, sessionId } = await request('sessions.create', { label: 'Mine' });
  for (const guard of [
    { expectedSessionId: 'another' },
    { expectedSessionUpdatedAt: 1 },
    { deleteTranscript: false },
    { archivedOnly: true },
  ]) {
    await expect(request('sessions.delete', { key, ...guard })).rejects.toThrow(
      /not as expected|unknown key/,
    );
  }
  expect(await labels({})).toEqual(['Mine']);
  await request('sessions.delete', {
    key,
    agentId: 'main',
    deleteTranscript: true,
    expectedSessionId: sessionId,
  });
  expect(await labels({})).toEqual([]);
});

test('branches says whether a folder is a repository, if asked', async () => {
  const { world, request } = await setUp();
  const ask = (repoRoot) => request('worktrees.branches', { repoRoot, includeRepositoryStatus: true });
  expect(await ask(world.repo)).toMatchObject({ repositoryStatus: 'git', headBranch: 'main' });
  expect(await ask(world.home)).toEqual({ repositoryStatus: 'not_git', branches: [] });
});
