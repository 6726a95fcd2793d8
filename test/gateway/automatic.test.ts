import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectGateway } from '../../source/gateway/client.ts';
import { localAddress } from '../../source/gateway/locate.ts';
import { startGateway } from '../../source/gateway/server.ts';
import { layoutOf } from '../../source/store/layout.ts';
import { isAlive } from '../../source/system/process-tree.ts';
import { askingWorld, waitingRow } from '../engine/sessions/asking.ts';
import { go, serve, serveInProcessOfItsOwn, WAIT_FOR_GO, waitingAgent } from '../support/gateway.ts';
import { World } from '../support/world.ts';

const detailsFile = (world) => join(world.state, 'gateway.json');
const details = (world) => JSON.parse(fs.readFileSync(detailsFile(world), 'utf8'));
const headless = (world, prompt, options) => world.json(['new', prompt, '--headless', '--detach'], options);

function shellWorld() {
  const world = new World();
  world.addShellAgent();
  return world;
}

test("tasks started at once share one gateway, and each turn has its own caller's environment alone", async () => {
  const world = shellWorld();
  const start = (name, env) => headless(world, `echo "[$API_KEY]" >"$ROOT/${name}"`, { env });
  const tasks = await Promise.all([
    start('one', { API_KEY: 'secret-one' }),
    start('two', { API_KEY: 'secret-two' }),
  ]);
  tasks.push(await start('none'));
  for (const { json } of tasks) await world.call('sessions.wait', { key: json.key });
  expect(world.sh('cat one two none', world.root)).toBe('[secret-one]\n[secret-two]\n[]');
  expect(tasks[0].json).toMatchObject({
    mode: 'headless',
    worktree: { branch: expect.stringContaining('echo-api-key') },
  });
  expect((await world.json(['gateway', 'status'])).json).toMatchObject({ running: true, automatic: true });
  expect(world.sh('grep -rlsD skip secret- . || true', world.state)).toBe('');

  const client = await connectGateway(await localAddress(layoutOf(world.state)));
  const message = 'echo "[$API_KEY]"';
  await client
    .call('sessions.send', { key: tasks[0].json.key, message, wait: true })
    .finally(() => client.close());
  expect((await world.call('sessions.transcript', { key: tasks[0].json.key })).items.at(-1).text).toBe(
    '[]\n',
  );
});

test('on a gateway started by hand, only "new" overlays its environment, and only an admin can', async () => {
  const world = shellWorld();
  world.env.OWN = 'gateway';
  const gateway = await serve(world);
  const options = { env: { OWN: undefined, MINE: 'caller' } };
  const { key } = (await headless(world, 'echo $OWN $MINE >>"$ROOT/seen"', options)).json;
  await world.json(['session', 'send', key, 'echo $OWN $MINE >>"$ROOT/seen"'], options);
  expect(world.sh('cat seen', world.root)).toBe('gateway caller\ngateway');
  const writer = await gateway.bare({ scopes: ['operator.write'] });
  const answer = await writer.request('calls.introduce', { env: { PATH: '/tmp' }, overlay: true });
  expect(answer.error.code).toBe('FORBIDDEN');
});

test('it outlasts its clients and its work, and then ends', async () => {
  const world = shellWorld();
  const gateway = await startGateway(world.host, { automatic: true, limits: { idleMs: 3000 } });
  world.defer(gateway.close);
  const client = await connectGateway(await localAddress(layoutOf(world.state)));
  const { key } = await client.call('sessions.create', { worktree: true, message: 'sleep 3.5' });
  await client.close();
  await gateway.closed;
  expect(await world.call('sessions.wait', { key })).toMatchObject({ state: 'idle' });
  expect(fs.existsSync(detailsFile(world))).toBe(false);
});

test('it ends when its state folder is gone', async () => {
  const world = shellWorld();
  await world.call('sessions.wait', { key: (await headless(world, 'true')).json.key });
  const { pid } = details(world);
  fs.renameSync(world.state, join(world.root, 'moved'));
  await expect.poll(() => isAlive(pid)).toBe(false);
});

test('a gateway started by hand takes over: the turn, its request, its suggestion and the UI all go on', async () => {
  const world = askingWorld();
  await world.json(['new', '--headless']);
  const { pid } = details(world);
  const ui = await connectGateway(() => localAddress(layoutOf(world.state)), {
    reconnect: true,
    suggestions: true,
  });
  world.defer(() => ui.close());
  const { key } = (await headless(world, 'spawn Later\nask npm test\nsay finished')).json;
  await waitingRow(world);

  const { url } = await serveInProcessOfItsOwn(world);
  await expect.poll(() => ui.connection).toMatchObject({ url, connected: true });
  await expect
    .poll(async () => (await ui.call('taskSuggestions.list', {})).suggestions)
    .toMatchObject([{ title: 'Later' }]);
  let heard = '';
  ui.subscribe(({ event, payload }) => {
    if (event === 'chat') heard += payload.deltaText ?? '';
  });
  await ui.call('sessions.answer', { key, optionId: 'allow' });
  expect(await ui.call('sessions.wait', { key })).toMatchObject({ state: 'idle' });
  await expect.poll(() => heard).toContain('finished');
  await expect.poll(() => isAlive(pid)).toBe(false);
});

test('an older automatic gateway is replaced with its turn going on, and "gateway stop" ends both', async () => {
  const world = shellWorld();
  const { key } = (await headless(world, WAIT_FOR_GO)).json;
  const agent = await waitingAgent(world);
  const old = details(world);
  world.write(detailsFile(world), JSON.stringify({ ...old, release: '0.1.9' }));
  expect((await world.json(['session', 'list'])).json.sessions).toMatchObject([{ key, state: 'running' }]);
  expect(details(world).pid).not.toBe(old.pid);
  expect(isAlive(agent)).toBe(true);
  await world.json(['gateway', 'stop']);
  expect(await world.call('sessions.wait', { key })).toMatchObject({ state: 'stopped' });
  expect(isAlive(agent)).toBe(false);
});

test('--embedded starts none and stays for the turn; wait tells a time-out from an end', async () => {
  const world = shellWorld();
  expect((await world.json(['new', 'true', '--embedded', '--headless', '--detach'])).code).toBe(2);
  const { finished } = world.start(['new', WAIT_FOR_GO, '--name', 'task', '--headless', '--embedded']);
  await waitingAgent(world);
  expect(await world.json(['wait', 'task', '--timeout', '0'])).toMatchObject({
    code: 1,
    json: { state: 'running', timedOut: true },
  });
  go(world);
  expect(await finished).toMatchObject({
    code: 0,
    stdout: 'task is idle.\n',
    stderr: expect.stringContaining('waiting\n'),
  });
  expect(fs.existsSync(join(world.state, 'gateway.token'))).toBe(false);
});
