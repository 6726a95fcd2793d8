import fs from 'node:fs';
import { expect, test } from 'vitest';
import { committed } from '../../support/committed.ts';
import { World } from '../../support/world.ts';

async function begin(workspace = '') {
  const world = new World();
  world.addShellAgent('worktree_auto_merge = true', 'main', world.repo + workspace);
  const { key, worktree } = await world.call('sessions.create', { worktree: true, worktreeName: 'chat' });
  const send = (message) => world.call('sessions.send', { key, message, wait: true });
  const row = async () => (await world.call('sessions.list')).sessions.find((session) => session.key === key);
  return { world, key, worktree, send, row };
}

test('turns run one at a time in the matching subfolder, and their end only releases the lock', async () => {
  const { world, key, worktree, send } = await begin('/src');
  const turn = (n) => `mkdir busy; echo ${n} >>turns; sleep 0.05; rmdir busy; echo said ${n}`;
  const results = await Promise.all([send(turn(1)), send(turn(2)), send(`${turn(3)}; exit 75`)]);
  expect(results.map(({ exit }) => exit)).toEqual(['success', 'success', 'error']);
  expect(world.sh('cat src/turns; git rev-list --count main', worktree.path)).toBe('1\n2\n3\n1');
  expect((await world.records())[0]).toMatchObject({ ownerKind: 'session', ownerId: key });
  expect((await world.cli(['session', 'log', 'chat'])).stdout).toContain(
    `[user]\n${turn(2)}\n[agent]\nsaid 2\n`,
  );
});

test('a turn in the background is told by chat events, once for each idempotency key', async () => {
  const { world, key, row } = await begin();
  const events = [];
  world.client.subscribe(({ event, payload }) => event === 'chat' && events.push(payload));
  const params = { key, message: 'echo hello', idempotencyKey: 'k' };
  const { runId } = await world.call('sessions.send', params);
  expect(await world.call('sessions.send', params)).toEqual({ runId });
  await expect
    .poll(() => events)
    .toMatchObject([
      { runId, state: 'delta', deltaText: 'hello\n', seq: 0 },
      { state: 'final', seq: 1 },
    ]);
  expect(await row()).toMatchObject({ state: 'idle', unseen: true });
  await world.call('sessions.seen', { key });
  expect((await row()).unseen).toBe(false);
});

test('stop reaches a turn in another process, and keeps its work', async () => {
  const { world, key, worktree, row } = await begin();
  const sending = world.start(['session', 'send', key, 'touch x; echo begun; sleep 600']);
  await expect.poll(() => sending.output.stderr).toContain('begun');
  expect((await row()).state).toBe('running');
  expect(await world.call('sessions.stop', { key })).toEqual({ key, stopped: true });
  expect([(await sending.finished).code, (await row()).state, fs.existsSync(`${worktree.path}/x`)]).toEqual([
    1,
    'stopped',
    true,
  ]);
  expect((await world.call('sessions.stop', { key })).stopped).toBe(false);
});

test('a collected worktree is restored for the next turn', async () => {
  const { world, worktree, send } = await begin();
  await send('echo c >c; git add c; git commit -qm c; echo d >d');
  world.daysLater = 8;
  expect((await world.call('worktrees.gc')).removed).toEqual([worktree.id]);
  await send('cat c d >both');
  expect(world.sh('cat both', worktree.path)).toBe('c\nd');
  expect((await world.call('worktrees.gc')).removed).toEqual([]);
});

test.each([
  ['echo c >c; git add c; git commit -qm c', 'its kept branch openclaw/chat', 'c'],
  ['echo c >c', 'the base', 'none'],
])('after %s and expiry, the next turn gets a new checkout of %s', async (work, source, seen) => {
  const { world, send, row } = await begin();
  await send(work);
  for (const days of [8, 40]) {
    world.daysLater = days;
    await world.call('worktrees.gc');
  }
  expect(await world.records()).toEqual([]);
  await send('{ cat c || echo none; } >seen');
  expect(world.notices.join()).toContain(`has expired; this is a new checkout of ${source}`);
  expect(world.sh('cat seen', (await row()).worktree.path)).toBe(seen);
});

test('deleting a session removes its worktree only if lossless', async () => {
  const { world, key, worktree, send } = await begin();
  await send('touch x');
  expect(await world.call('sessions.delete', { key })).toEqual({
    ok: true,
    key,
    deleted: true,
    archived: [],
    worktreePreserved: { ...worktree, reason: 'dirty' },
  });
  const idle = await world.call('sessions.create', { worktree: true });
  expect(await world.call('sessions.delete', { key: idle.key })).not.toHaveProperty('worktreePreserved');
  expect([worktree, idle.worktree].map(({ path }) => fs.existsSync(path))).toEqual([true, false]);
  expect((await world.call('sessions.list')).sessions).toEqual([]);
});

test('a workspace outside git, and options without a worktree, are clear errors', async () => {
  const world = new World();
  world.addShellAgent('', 'main', world.home);
  await expect(world.call('sessions.create', { worktree: true })).rejects.toThrow(
    `${world.home} is not in a git repository`,
  );
  await expect(world.call('sessions.create', { cwd: world.repo })).rejects.toThrow('need worktree: true');
  await expect(world.call('sessions.create', { cwd: 'relative', worktree: true })).rejects.toThrow(
    'absolute',
  );
  expect((await world.call('sessions.list')).sessions).toEqual([]);
});

test("a manual worktree's conflict is handed to the default agent, which does not come to own it", async () => {
  const world = new World();
  world.addAgent('main', '[agent]\ncommand = ["sh", "-c", "cat >told.log"]');
  const { id, path } = await committed(world, 'task', 'echo agent >a.txt');
  const { key } = await world.call('worktrees.handOver', { id, files: ['a.txt'] });
  await expect.poll(() => world.sh('cat told.log || true', path)).toMatch(/branch main[\s\S]*"a.txt"/);
  expect((await world.call('sessions.delete', { key })).worktreePreserved.reason).toBe('owner-mismatch');
});

test.each([
  ['base', 'none'],
  ['session', 'c\nd'],
])('a suggestion accepted from the %s starts a session named after its title', async (from, seen) => {
  const { world, key, worktree, send } = await begin();
  await send('echo c >c; git add c; git commit -qm c; echo d >d');
  await world.create('fix-the-docs');
  const task = {
    title: 'Fix the docs!',
    prompt: '{ cat c d || echo none; } >seen',
    tldr: 'Stale',
    cwd: worktree.path,
    sessionKey: key,
  };
  const { taskId } = await world.call('taskSuggestions.create', task);
  const [first, again] = await Promise.all(
    [0, 1].map(() => world.call('taskSuggestions.accept', { taskId, from })),
  );
  expect(again).toEqual(first);
  const [record] = await world.records();
  expect(record).toMatchObject({ name: 'fix-the-docs-2', ownerId: first.key, repoRoot: world.repo });
  await expect.poll(() => world.sh('cat seen || true', record.path)).toBe(seen);
  expect(world.sh('git status --porcelain', worktree.path)).toBe('?? d');
});

test('a queued message that a stop overtakes stays in the transcript', async () => {
  const { world, key, row } = await begin();
  const endings = new Map();
  world.client.subscribe(
    ({ event, payload }) => event === 'chat' && endings.set(payload.runId, payload.state),
  );
  await world.call('sessions.send', { key, message: 'sleep 600' });
  await expect.poll(row).toMatchObject({ state: 'running' });
  const { runId } = await world.call('sessions.send', { key, message: 'a long thought' });
  await world.call('sessions.stop', { key });
  const { items } = await world.call('sessions.transcript', { key });
  expect(items.map(({ text }) => text).join('')).toMatch(/Queued: a long thought.*was not sent/s);
  expect(endings.get(runId)).toBe('aborted');
});

test('a stop also overtakes a message queued by another process, but not one sent afterwards', async () => {
  const { world, key, worktree, row, send } = await begin();
  await world.call('sessions.send', { key, message: 'sleep 600' });
  await expect.poll(row).toMatchObject({ state: 'running' });
  const queued = world.cli(['session', 'send', key, 'touch queued']);
  await expect
    .poll(async () => JSON.stringify(await world.call('sessions.transcript', { key })))
    .toContain('Queued');
  await world.call('sessions.stop', { key });
  expect(await queued).toMatchObject({ code: 1, stderr: expect.stringContaining('not sent') });
  await send('touch later');
  expect(world.sh('git status --porcelain', worktree.path)).toBe('?? later');
});

test("tasks that start from a session's work share it, so that one's merge leaves the next no conflict", async () => {
  const { world, key, send } = await begin();
  await send('echo parent >shared');
  const accept = async (title) => {
    const task = { title, prompt: 'true', tldr: 'Why', cwd: world.repo, sessionKey: key };
    const { taskId } = await world.call('taskSuggestions.create', task);
    await world.call('taskSuggestions.accept', { taskId, from: 'session' });
    return world.sh(`git rev-parse openclaw/${title}; git show openclaw/${title}:shared`);
  };
  const first = await accept('first');
  world.daysLater = 1;
  expect(await accept('second')).toBe(first);
  expect(first).toMatch(/\nparent$/);
});
