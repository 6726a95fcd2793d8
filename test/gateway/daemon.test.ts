import { expect, test } from 'vitest';
import { signalProcess } from '../../source/system/process.ts';
import { isAlive } from '../../source/system/process-tree.ts';
import { go, serve, WAIT_FOR_GO, waitingAgent } from '../support/gateway.ts';
import { World } from '../support/world.ts';

async function detach(world, port = '0', options = {}) {
  const result = await world.json(['gateway', '--detach', '--port', port], options);
  const { pid } = result.json;
  if (pid) world.defer(() => isAlive(pid) && signalProcess(pid, 'SIGKILL'));
  return result;
}

test('a detached gateway runs a card after the commands have ended, until it is stopped', async () => {
  const world = new World();
  world.addShellAgent();
  const { json } = await detach(world, '0', { env: { COPPICE_STATE_DIR: '../state' } });
  expect(json.url).toMatch(/^ws:\/\/127\.0\.0\.1:\d+$/);
  expect((await world.json(['gateway', 'status'])).json).toMatchObject({ running: true, ...json });

  await world.json(['card', 'add', 'Wait', '--prompt', WAIT_FOR_GO]);
  expect((await world.json(['card', 'dispatch'])).json.started).toHaveLength(1);
  expect(isAlive(await waitingAgent(world))).toBe(true);
  go(world);
  await expect.poll(async () => (await world.call('workboard.cards.list')).cards[0].status).toBe('review');

  expect((await world.json(['gateway', 'stop'])).json).toEqual({ stopped: true });
  expect((await world.json(['gateway', 'stop'])).json).toEqual({ stopped: false });
  await expect.poll(() => isAlive(json.pid)).toBe(false);
});

test('of several gateways started at once, one serves', async () => {
  const world = new World();
  const results = await Promise.all([detach(world), detach(world), detach(world)]);
  expect(results.map(({ json }) => json.error?.code ?? 'serves').sort()).toEqual([
    'serves',
    'taken',
    'taken',
  ]);
});

test("a detached gateway's failure to start reaches the caller", async () => {
  const { port } = new URL((await serve(new World())).url);
  const world = new World();
  expect(await detach(world, port)).toMatchObject({
    code: 1,
    json: {
      error: { code: 'taken', message: expect.stringContaining(`port ${port}`), hint: expect.any(String) },
    },
  });
  world.configure('[gateway]\nprot = 1\n');
  expect((await detach(world)).json.error.message).toMatch(/config.toml: unknown key "gateway.prot"/);
});

test('so does its crash', async () => {
  const world = new World();
  world.write(
    `${world.root}/crash.cjs`,
    "if (!process.argv.includes('--detach')) throw new Error('out of luck');",
  );
  const { json } = await detach(world, '0', { env: { NODE_OPTIONS: `--require ${world.root}/crash.cjs` } });
  expect(json.error.message).toMatch(/ended as it started.*out of luck/s);
});

test.each([
  ['gateway --port 70000', /--port must be a number/],
  ['gateway --port 0 --host=', /--host must not be empty/],
  ['gateway stop --gateway nonsense', /takes no --gateway/],
])('coppice %s is wrong usage', async (line, why) => {
  const result = await new World().json(line.split(' '));
  expect(result).toMatchObject({ code: 2, json: { error: { message: expect.stringMatching(why) } } });
});
