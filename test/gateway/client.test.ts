import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { connect } from '../../source/commands/connect.ts';
import { CoppiceError, connectGateway } from '../../source/gateway/index.ts';
import { isAlive } from '../../source/system/process-tree.ts';
import { go, serve, serveInProcessOfItsOwn, stateOf, WAIT_FOR_GO, waitingAgent } from '../support/gateway.ts';
import { PROJECT, World } from '../support/world.ts';

async function midTurn(options = {}) {
  const world = new World();
  world.addShellAgent();
  const gateway = await serve(world);
  const client = await gateway.client();
  const { key } = await client.call('sessions.create', { worktree: true });
  const turn = client
    .call('sessions.send', { key, message: WAIT_FOR_GO, wait: true }, options)
    .catch((error) => error);
  return { world, gateway, client, key, turn, pid: await waitingAgent(world) };
}

test('an error is the same through a gateway as embedded', async () => {
  const world = new World();
  const client = await (await serve(world)).client();
  const { id, path } = await world.create();
  world.sh('echo work >new.txt', path);
  for (const [name, params] of [
    ['worktrees.show', { id: 'tusk' }],
    ['worktrees.remove', { id, ifLossless: true }],
    ['worktrees.create', { repoRoot: 'relative' }],
  ]) {
    const [remote, local] = [
      await client.call(name, params).catch((error) => error),
      await world.call(name, params).catch((error) => error),
    ];
    expect(remote).toBeInstanceOf(CoppiceError);
    expect({ ...remote, message: remote.message }).toEqual({ ...local, message: local.message });
  }
});

test('a disconnect rejects the pending call, and the turn goes on', async () => {
  const { world, gateway, client, key, turn } = await midTurn();
  await client.close();
  expect(await turn).toMatchObject({ code: 'unavailable' });
  const later = await gateway.client();
  expect(await stateOf(later, key)).toBe('running');
  go(world);
  await expect.poll(() => stateOf(later, key)).toBe('idle');
});

test('a signal stops the turn before the call settles', async () => {
  const controller = new AbortController();
  const { client, key, turn, pid } = await midTurn({ signal: controller.signal });
  controller.abort();
  await turn;
  expect(isAlive(pid)).toBe(false);
  expect(await stateOf(client, key)).toBe('stopped');
  await expect(client.call('worktrees.list', {}, controller)).rejects.toMatchObject({ code: 'interrupted' });
});

test("one connection cannot cancel another's call", async () => {
  const { world, gateway, turn } = await midTurn();
  const bare = await gateway.bare();
  for (const id of ['1', '2', '3', '4', '5'])
    expect((await bare.request('calls.cancel', { id })).payload).toEqual({ cancelled: false });
  go(world);
  expect(await turn).toMatchObject({ exit: 'success' });
});

test('a disconnect frees the worktree that the client had entered', async () => {
  const world = new World();
  const { id } = await world.create();
  const client = await (await serve(world)).client();
  await client.call('worktrees.enter', { id });
  expect(world.sh('git worktree list --porcelain')).toContain('locked');
  await client.close();
  await expect.poll(() => world.sh('git worktree list --porcelain')).not.toContain('locked');
});

test('a UI follows its gateway through a kill, to whatever port it comes back on', async () => {
  const world = new World();
  const first = await serveInProcessOfItsOwn(world);
  const ui = await connect(world.host, { flags: {}, gateway: 'always', asUi: true });
  world.defer(() => ui.close());
  const seen = [];
  ui.subscribe(({ event, payload }) => event === 'connection' && seen.push(payload));
  first.child.kill('SIGKILL');
  await first.finished;
  await expect.poll(() => ui.obstacle('worktrees.list')).toBe('The gateway is not running.');
  await expect(ui.call('worktrees.list', {})).rejects.toMatchObject({ code: 'unavailable' });
  const second = await serve(world);
  await expect
    .poll(() => seen)
    .toEqual([
      { mode: 'gateway', url: first.url, connected: false },
      { mode: 'gateway', url: second.url, connected: true },
    ]);
  expect(second.token).toBe(first.token);
  expect(await ui.call('worktrees.list', {})).toEqual({ worktrees: [] });
});

test('a wrong token, a wrong URL and a gateway that has gone are each named', async () => {
  const gateway = await serve(new World());
  await expect(gateway.client({ token: 'wrong' })).rejects.toMatchObject({
    code: 'forbidden',
    hint: expect.stringContaining('token create'),
  });
  await expect(connectGateway({ url: 'nonsense', token: 't' })).rejects.toMatchObject({ code: 'usage' });
  await gateway.close();
  await expect(gateway.client()).rejects.toThrow(`Cannot reach the gateway at ${gateway.url}`);
});

test('the exported client bundles none of the engine', async () => {
  const entryPoints = [join(PROJECT, 'source/gateway/index.ts')];
  const { metafile } = await build({
    entryPoints,
    bundle: true,
    write: false,
    metafile: true,
    platform: 'node',
    packages: 'external',
  });
  const layers = Object.keys(metafile.inputs).flatMap((path) => /source\/(\w+)/.exec(path)?.[1] ?? []);
  expect(new Set(layers)).toEqual(new Set(['gateway', 'model']));
});
