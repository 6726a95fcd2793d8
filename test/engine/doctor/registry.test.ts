import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { picture } from '../../support/picture.ts';
import { World } from '../../support/world.ts';

/** A live, a removed and a session's worktree, and a card. */
async function populated() {
  const world = new World();
  world.addShellAgent();
  const live = await world.create('live');
  const removed = await world.create('removed');
  world.sh('echo edit >a.txt; echo x >.env', removed.path);
  const before = picture(world, removed.path);
  await world.call('worktrees.remove', { id: removed.id });
  await world.call('sessions.create', { worktree: true, worktreeName: 'owned' });
  await world.call('workboard.cards.create', { title: 'A card' });
  return { world, live, removed, before, file: join(world.state, 'registry.json') };
}

test.each([
  ['cut short', 'head -c 300 registry.json >cut; mv cut registry.json'],
  ['empty', ': >registry.json'],
  ['of another shape', `echo '{"version":1,"worktrees":{}}' >registry.json`],
  ['missing', 'rm registry.json'],
])('a registry that is %s stops commands, and --fix rebuilds it', async (_, damage) => {
  const { world, file } = await populated();
  const data = JSON.parse(fs.readFileSync(file, 'utf8'));
  world.sh(damage, world.state);
  const look = (pattern) => world.sh(`cat ${pattern} 2>/dev/null || true`, world.state);
  const damaged = look('registry.json');
  for (const method of ['worktrees.list', 'worktrees.gc'])
    await expect(world.call(method)).rejects.toThrow('doctor --fix');
  expect(await world.call('state.doctor')).toMatchObject({ ok: false });
  expect(look('registry.json')).toBe(damaged);
  expect(await world.call('state.doctor', { fix: true })).toMatchObject({ ok: true });
  expect(JSON.parse(fs.readFileSync(file, 'utf8'))).toEqual(data);
  expect(look('registry.json.damaged-*')).toBe(damaged);
});

test('with the record copies gone too, worktrees come back under the same ids', async () => {
  const { world, live, removed, before } = await populated();
  const identities = async () =>
    (await world.records())
      .map(({ id, name, path, branch, removedAt }) => [id, name, path, branch, removedAt])
      .sort();
  const expected = await identities();
  world.sh('git checkout -q --detach', live.path);
  world.sh('rm -r registry.json records', world.state);
  expect((await world.json(['list'])).json.error.code).toBe('registry-damaged');
  expect((await world.json(['doctor', '--fix'])).json.ok).toBe(true);
  expect(await identities()).toEqual(expected);
  await world.call('worktrees.restore', { id: removed.id });
  expect(picture(world, removed.path)).toEqual(before);
});

test('a lone checkout shows that a missing registry is not a first use', async () => {
  const world = new World();
  await world.create();
  world.sh('rm -r registry.json records', world.state);
  expect((await world.json(['list'])).json.error.code).toBe('registry-damaged');
});

test("a session's worktree whose record is lost goes back to the session", async () => {
  const { world } = await populated();
  const { id, ownerId } = (await world.records()).find(({ name }) => name === 'owned');
  world.sh('rm -r registry.json records/worktrees', world.state);
  await world.call('state.doctor', { fix: true });
  expect(await world.call('worktrees.get', { id })).toMatchObject({ ownerKind: 'session', ownerId });
});

test('the disk overrules record copies that are behind', async () => {
  const { world, live, removed } = await populated();
  world.sh('cp -R records "$ROOT/older"', world.state);
  await world.call('worktrees.remove', { id: live.id });
  await world.call('worktrees.restore', { id: removed.id });
  world.sh('rm -r registry.json records; mv "$ROOT/older" records', world.state);
  expect(await world.call('state.doctor', { fix: true })).toMatchObject({ ok: true });
  expect((await world.records()).filter(({ removedAt }) => removedAt)).toMatchObject([{ id: live.id }]);
});

test('a registry from a newer version is refused untouched', async () => {
  const { world, file } = await populated();
  const newer = '{"version":3,"shape":"new"}';
  fs.writeFileSync(file, newer);
  await expect(world.create()).rejects.toMatchObject({ code: 'newer-format' });
  await expect(world.call('state.doctor', { fix: true })).rejects.toMatchObject({ code: 'newer-format' });
  expect(world.sh('cat registry.json*', world.state)).toBe(newer);
});
