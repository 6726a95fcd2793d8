import { expect, test } from 'vitest';
import { isAlive } from '../../source/system/process-tree.ts';
import { serve, stateOf, WAIT_FOR_GO, waitingAgent } from '../support/gateway.ts';
import { World } from '../support/world.ts';

async function withGateway() {
  const world = new World();
  world.addShellAgent();
  const gateway = await serve(world);
  return { world, gateway, client: await gateway.client() };
}

test('session send streams from the gateway, and Ctrl-C stops the turn', async () => {
  const { world, client } = await withGateway();
  const { key } = (await world.json(['session', 'create', '--name', 'chat'])).json;
  const { child, output, finished } = world.start(['session', 'send', 'chat', WAIT_FOR_GO]);
  await expect.poll(() => output.stderr).toContain('waiting\n');
  const pid = await waitingAgent(world);
  expect(Number(world.sh(`ps -o ppid= -p ${pid}`))).toBe(process.pid);
  child.kill('SIGINT');
  expect((await finished).code).toBe(1);
  expect(isAlive(pid)).toBe(false);
  expect(await stateOf(client, key)).toBe('stopped');
  expect((await world.cli(['session', 'log', 'chat'])).stdout).toContain('waiting\n');
  expect((await world.json(['session', 'delete', 'chat'])).json.deleted).toBe(true);
});

test("an agent's escape codes do not reach the terminal, and its exit code does", async () => {
  const { world, client } = await withGateway();
  const { key } = await client.call('sessions.create', {});
  const { code, stderr } = await world.cli([
    'session',
    'send',
    key,
    String.raw`printf '\033[2Jcleared'; exit 3`,
  ]);
  expect(code).toBe(3);
  expect(stderr).toContain('␛[2Jcleared');
});

test("the suggestion commands see the gateway's suggestions, unless --embedded", async () => {
  const { world, client } = await withGateway();
  const task = { title: 'Next', prompt: 'true', tldr: 'Why', cwd: world.repo, sessionKey: 'k' };
  const [first, second] = [
    await client.call('taskSuggestions.create', task),
    await client.call('taskSuggestions.create', task),
  ];
  expect((await world.json(['suggestion', 'list'])).json.suggestions).toHaveLength(2);
  expect((await world.json(['suggestion', 'list', '--embedded'])).json.suggestions).toEqual([]);
  const { key } = (await world.json(['suggestion', 'accept', first.taskId.slice(0, 13)])).json;
  expect(await stateOf(client, key)).toBeDefined();
  expect((await world.json(['suggestion', 'dismiss', second.taskId])).json.dismissed).toBe(true);
});

test('--gateway uses the token in the environment, within its scope', async () => {
  const { world, gateway } = await withGateway();
  await world.create();
  const elsewhere = new World();
  const options = { env: { COPPICE_GATEWAY_TOKEN: await gateway.tokenFor('operator.read') } };
  expect((await elsewhere.json(['list', '--gateway', gateway.url], options)).json.worktrees).toHaveLength(1);
  expect(await elsewhere.json(['remove', 'task', '--gateway', gateway.url], options)).toMatchObject({
    code: 1,
    json: { error: { code: 'forbidden', message: 'missing scope: operator.admin' } },
  });
});

test("the admin token goes to this state folder's gateway, and to no other", async () => {
  const { world, gateway } = await withGateway();
  const other = await serve(new World());
  expect((await world.json(['list', '--gateway', gateway.url])).code).toBe(0);
  const { json } = await world.json(['list', '--gateway', other.url]);
  expect(json.error.message).toContain('COPPICE_GATEWAY_TOKEN is not set');
});
