import { expect, test } from 'vitest';
import { serve } from '../../support/gateway.ts';
import { World } from '../../support/world.ts';
import { ENTER, open, uiClient } from '../open.ts';

test('a key that the token does not allow says why', async () => {
  const world = new World();
  await world.create('task');
  const gateway = await serve(world);
  const screen = await open(world, {
    client: await gateway.client({ token: await gateway.tokenFor('operator.read') }),
  });
  await screen.sees(/gateway.*task.*clean/s);
  screen.press('d');
  await screen.sees('The token lacks the scope operator.admin');
  screen.press('?');
  await screen.sees('Not now: The token lacks');
});

test("a write token starts a session in its agent's workspace", async () => {
  const world = new World();
  world.addShellAgent();
  const gateway = await serve(world);
  const client = await gateway.client({ token: await gateway.tokenFor('operator.write') });
  const screen = await open(world, { client });
  screen.press('n\tmine', ENTER);
  await screen.sees(/❯ +mine.*Created the task/s);
});

test("with only OpenClaw's methods, closed parameters and no events, the main job still works", async () => {
  const world = new World();
  const real = uiClient(world);
  const offered = {
    list: [],
    create: ['repoRoot', 'name', 'baseRef'],
    remove: ['id', 'force'],
    restore: ['id'],
    gc: [],
    branches: ['repoRoot'],
  };
  const allowed = (name) => offered[name.replace('worktrees.', '')];
  const extras = [];
  const client = {
    ...real,
    obstacle: (name) => (allowed(name) ? undefined : `This gateway does not offer ${name}.`),
    subscribe: () => () => {},
    call(name, params, options) {
      if (!allowed(name)) extras.push(name);
      extras.push(
        ...Object.keys(JSON.parse(JSON.stringify(params))).filter((key) => !allowed(name)?.includes(key)),
      );
      return real.call(name, params, options);
    },
  };
  const screen = await open(world, { client });
  screen.press('ntask', ENTER);
  await screen.sees(/❯ +task.*does not offer review.diff.*Created/s);
  screen.press('dy');
  await screen.sees('Removed task');
  screen.press('2', ENTER);
  await screen.sees('Restored task');
  screen.press('cy');
  await screen.sees('Removed 0 idle worktrees');
  await world.create('elsewhere');
  await screen.sees('elsewhere');
  screen.press('3');
  await screen.sees('does not offer workboard.cards.list');
  expect(extras).toEqual([]);
});

test('status is asked only for the rows on show, and not before the first frame', async () => {
  const world = new World();
  const first = await world.create('task');
  const registry = JSON.parse(world.sh('cat "$COPPICE_STATE_DIR/registry.json"'));
  registry.worktrees = Array.from({ length: 1000 }, (_, index) => ({
    ...registry.worktrees[0],
    id: `id${index}`,
    name: `w${index}`,
    createdAt: first.createdAt - index,
  }));
  world.write(`${world.state}/registry.json`, JSON.stringify(registry));
  const real = uiClient(world);
  const asked = new Set();
  const call = (name, params, options) => {
    if (name === 'worktrees.status') for (const id of params.ids) asked.add(id);
    return real.call(name, params, options);
  };
  const screen = await open(world, { client: { ...real, call } });
  expect([screen.text().includes('w0'), asked.size]).toEqual([true, 0]);
  await screen.sees(/w0 .*clean/);
  screen.press('G');
  await screen.sees(/❯ +w999 .*clean/);
  expect(asked.size).toBeLessThan(30);
});
