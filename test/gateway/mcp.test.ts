import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, test } from 'vitest';
import { CLI, World } from '../support/world.ts';

async function connect(world, env = {}) {
  const client = new Client({ name: 'test', version: '1.0.0' });
  const server = {
    command: process.execPath,
    args: [CLI, 'mcp'],
    env: { ...world.env, ...env },
    stderr: 'ignore',
  };
  await client.connect(new StdioClientTransport(server));
  world.defer(() => client.close());
  return client;
}

test('the tools state their limits, hold to them, and say when their turn has ended', async () => {
  const world = new World();
  const client = await connect(world, { COPPICE_MCP_CONFIG: `${world.root}/mcp.json` });
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(['spawn_task', 'dismiss_task']);
  expect(tools[0].inputSchema).toMatchObject({
    required: ['title', 'prompt', 'tldr'],
    properties: {
      title: { minLength: 1, maxLength: 60, description: expect.any(String) },
      prompt: { maxLength: 32_768 },
      tldr: { maxLength: 1024 },
    },
  });
  const spawn = (title) =>
    client.callTool({ name: 'spawn_task', arguments: { title, prompt: 'p', tldr: 't' } });
  const refusal = (pattern) => ({ isError: true, content: [{ text: expect.stringMatching(pattern) }] });
  expect(await spawn('x'.repeat(61))).toMatchObject(refusal(/title.*60/));
  expect(await spawn('Fine')).toMatchObject(refusal(/turn .* has ended/));
});

test('outside a turn it is a server with no tools', async () => {
  const client = await connect(new World());
  expect((await client.listTools()).tools).toEqual([]);
});

test('it ends with its input, and explains itself only on stderr', async () => {
  const result = await new World().cli(['mcp']);
  expect(result).toMatchObject({
    code: 0,
    stdout: '',
    stderr: expect.stringContaining('no tools outside a turn'),
  });
});
