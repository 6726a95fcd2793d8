import fs from 'node:fs';
import { expect, test } from 'vitest';
import { World } from '../../support/world.ts';

function board(container = '') {
  const world = new World();
  world.addShellAgent(container);
  const add = async (prompt, fields = {}) =>
    (await world.call('workboard.cards.create', { title: 'A card', status: 'ready', prompt, ...fields })).card
      .id;
  const cards = async () => (await world.call('workboard.cards.list')).cards;
  const card = async (id) => (await cards()).find((found) => found.id === id);
  const dispatch = () => world.call('workboard.cards.dispatch', { wait: true });
  return { world, add, cards, card, dispatch };
}

test('work is kept for review, written back, and done once merged', async () => {
  const { world, add, card, dispatch } = board();
  const id = await add('echo x >x', { workspace: { kind: 'worktree', path: world.repo, branch: 'main' } });
  expect(await dispatch()).toMatchObject({ started: [{ cardId: id }], startFailures: [] });
  const [{ path, ...record }] = await world.records();
  expect(record).toMatchObject({ name: `wb-${id}`, ownerKind: 'workboard', ownerId: id });
  const workspace = {
    kind: 'worktree',
    path,
    branch: `openclaw/wb-${id}`,
    sourcePath: world.repo,
    sourceBranch: 'main',
  };
  expect(await card(id)).toMatchObject({ status: 'review', workspace });
  await world.call('worktrees.merge', { id: record.id, commit: 'x' });
  expect((await card(id)).status).toBe('done');
  await world.call('worktrees.undo', { id: record.id });
  expect((await card(id)).status).toBe('review');
});

test('a failure or a bad workspace blocks that card and no other', async () => {
  const { world, add, cards, dispatch } = board();
  const bad = await add('true', { workspace: { kind: 'worktree', path: world.home } });
  const failing = await add('touch half; exit 1');
  await add('true', { after: [failing] });
  await add('true');
  await add('true', { status: 'todo' });
  expect((await dispatch()).startFailures).toMatchObject([{ cardId: bad }]);
  expect(await cards()).toMatchObject([
    { status: 'blocked', reason: expect.stringContaining('not in a git repository') },
    { status: 'blocked', reason: 'main exited with code 1' },
    { status: 'ready' },
    { status: 'review' },
    { status: 'todo' },
  ]);
  expect((await world.records()).map(({ removedAt }) => removedAt !== undefined).sort()).toEqual([
    false,
    true,
  ]);
});

test('a card that is tried again gets its own worktree back, even after cleanup', async () => {
  const { world, add, card, dispatch } = board();
  const id = await add('test -e half || { touch half; exit 1; }');
  await dispatch();
  world.daysLater = 8;
  expect((await world.call('worktrees.gc')).removed).toHaveLength(1);
  await world.call('workboard.cards.move', { id, status: 'ready' });
  await dispatch();
  expect([(await card(id)).status, (await world.records()).length]).toEqual(['review', 1]);
});

test('cards start by priority, then by age', async () => {
  const { world, add, dispatch } = board();
  world.configure('[board]\nconcurrency = 1');
  for (const [n, priority] of ['low', 'normal', 'urgent', 'normal', 'high'].entries())
    await add(`echo ${n} >>"$ROOT/order"`, { priority });
  await dispatch();
  expect(world.sh('cat "$ROOT/order"').split('\n')).toEqual(['2', '4', '1', '3', '0']);
});

test("a waiting card starts from its predecessor's merged work, even if the remote has moved on", async () => {
  const { world, add, cards, dispatch } = board('worktree_auto_merge = true');
  world.addOrigin();
  const first = await add(
    'echo api >api; cd "$ROOT/origin.git"; git update-ref HEAD $(git commit-tree -p HEAD -m other HEAD^{tree})',
  );
  await add('cp api client', { after: [first] });
  await dispatch();
  expect([(await cards()).map(({ status }) => status), world.sh('cat client')]).toEqual([
    ['done', 'done'],
    'api',
  ]);
});

test.each([
  [
    'was merged and purged',
    async (world, id) => {
      await world.call('worktrees.merge', { id: `wb-${id}`, squash: true });
      await world.call('worktrees.purge', { id: `wb-${id}` });
    },
  ],
  [
    'was merged with plain git',
    async (world, id) => {
      world.sh(`git merge -q openclaw/wb-${id}`);
      await world.call('workboard.cards.move', { id, status: 'done' });
    },
  ],
])('so it does, through a card with no work, if that %s', async (_, land) => {
  const { world, add, card, dispatch } = board();
  world.addOrigin();
  const first = await add('echo api >api; git add api; git commit -qm api');
  await dispatch();
  await land(world, first);
  world.sh('git update-ref HEAD $(git commit-tree -p HEAD -m other HEAD^{tree})', `${world.root}/origin.git`);
  const review = await add('true', { after: [first], status: 'done' });
  const last = await add('cp api client', { after: [review] });
  await dispatch();
  expect(world.sh('cat client', (await card(last)).workspace.path)).toBe('api');
});

test('several dispatchers start each card once, three at a time', async () => {
  const { world, add, cards } = board();
  for (let n = 0; n < 7; n++)
    await add(`echo ${n} >>"$ROOT/starts"; until test -e "$ROOT/go"; do sleep 0.05; done`);
  const dispatchers = [0, 1, 2].map(() => world.json(['card', 'dispatch']));
  await expect.poll(() => world.sh('sort "$ROOT/starts" || true')).toBe('0\n1\n2');
  expect((await cards()).filter(({ status }) => status === 'running')).toHaveLength(3);
  world.sh('touch "$ROOT/go"');
  expect((await Promise.all(dispatchers)).flatMap(({ json }) => json.started)).toHaveLength(7);
  expect(world.sh('sort "$ROOT/starts"')).toBe('0\n1\n2\n3\n4\n5\n6');
});

test('without waiting, dispatch answers at once and goes on', async () => {
  const { world, add, cards } = board('worktree_auto_merge = true');
  const first = await add('until test -e "$ROOT/go"; do sleep 0.05; done; touch one');
  await add('touch two', { after: [first] });
  expect((await world.call('workboard.cards.dispatch')).started).toMatchObject([{ cardId: first }]);
  await expect(world.call('workboard.cards.delete', { id: first })).rejects.toThrow('is running');
  world.sh('touch "$ROOT/go"');
  await expect.poll(cards).toMatchObject([{ status: 'done' }, { status: 'done' }]);
});

test('a card whose dispatcher died is blocked, with its work', async () => {
  const { world, add, card } = board();
  const id = await add('touch x "$ROOT/begun"; sleep 600');
  const { child, finished } = world.start(['card', 'dispatch']);
  await expect.poll(() => fs.existsSync(`${world.root}/begun`)).toBe(true);
  child.kill('SIGKILL');
  await finished;
  const { status, reason, workspace } = await card(id);
  expect([status, reason, fs.existsSync(`${workspace.path}/x`)]).toEqual([
    'blocked',
    expect.stringContaining('died'),
    true,
  ]);
  expect((await world.call('workboard.cards.delete', { id })).worktreePreserved.path).toBe(workspace.path);
});

test('a cycle, an unknown card or agent, and "running" are refused', async () => {
  const { world, add, card } = board();
  const first = await add('true');
  const last = await add('true', { after: [await add('true', { after: [first] })] });
  await expect(world.call('workboard.cards.update', { id: first, after: [last] })).rejects.toThrow('cycle');
  await expect(add('true', { after: ['nope'] })).rejects.toThrow('No card matches "nope"');
  await expect(add('true', { agentId: 'mian' })).rejects.toMatchObject({ hint: 'Did you mean "main"?' });
  await expect(world.call('workboard.cards.move', { id: first, status: 'running' })).rejects.toThrow(
    'Only dispatch',
  );
  await world.call('workboard.cards.update', { id: first, title: 'Renamed' });
  expect(await card(first)).toMatchObject({ title: 'Renamed', prompt: 'true', after: [] });
});

test('a card that was merged with plain git is done once Coppice is asked to merge it', async () => {
  const { world, add, card, dispatch } = board();
  const id = await add('touch x; git add x; git commit -qm x');
  await dispatch();
  world.sh(`git merge -q openclaw/wb-${id}`);
  expect((await world.call('worktrees.merge', { id: `wb-${id}` })).outcome).toBe('nothing-to-merge');
  expect((await card(id)).status).toBe('done');
});

test('a card added from inside a worktree outlives that worktree', async () => {
  const { world, add, card, dispatch } = board();
  const { id: worktreeId, path } = await world.create();
  const id = await add('echo x >x', { workspace: { kind: 'worktree', path } });
  await world.call('worktrees.remove', { id: worktreeId });
  await dispatch();
  expect(await card(id)).toMatchObject({ status: 'review', workspace: { sourcePath: world.repo } });
});

test('so does a card that is edited to name a worktree', async () => {
  const { world, add } = board();
  const workspace = { kind: 'worktree', path: `${(await world.create()).path}/src` };
  const { card } = await world.call('workboard.cards.update', { id: await add('true'), workspace });
  expect(card.workspace.path).toBe(`${world.repo}/src`);
});

test.each([
  [['--repo', 'nowhere'], /^warning: .*nowhere is not a git repository/],
  [['--branch', 'mian'], /^warning: .*"mian" is not a branch/],
  [['--branch', 'main'], /^$/],
])('card add %j is taken, and says %s', async (flags, warning) => {
  const { code, stderr } = await board().world.cli(['card', 'add', 'A card', ...flags]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringMatching(warning) });
});

test('a card builds on work that was squashed by hand, though the remote has moved on', async () => {
  const { world, add, card, dispatch } = board();
  world.addOrigin();
  const first = await add('touch x; git add x; git commit -qm x');
  const second = await add('cp x y', { after: [first] });
  await dispatch();
  world.sh(`git commit -q --allow-empty -m upstream; git push -q origin main; git reset -q HEAD^
    git merge -q --squash openclaw/wb-${first}; git commit -qm squash`);
  await world.call('workboard.cards.move', { id: first, status: 'done' });
  await dispatch();
  expect((await card(second)).status).toBe('review');
});
