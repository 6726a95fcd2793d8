import fs from 'node:fs';
import { connect } from 'node:net';
import { dirname } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { turnFiles } from '../../../source/engine/agents/tool-calls.ts';
import { World } from '../../support/world.ts';
import { addScriptedAgent, attend, openSession } from './scripted.ts';

const TASK = { title: 'Title', prompt: 'Prompt', tldr: 'Why' };

test.each(['exec', 'acp'])('an %s agent suggests and withdraws tasks through coppice mcp', async (kind) => {
  const world = new World();
  attend(world);
  addScriptedAgent(world, kind);
  const session = await openSession(world);
  const turn = await session.send('spawn Fix it | say fixed | It is broken\nspawn Second\ndismiss');
  const { suggestions } = await world.call('taskSuggestions.list');
  expect(suggestions).toMatchObject([
    { title: 'Fix it', prompt: 'say fixed', tldr: 'It is broken', cwd: world.repo, sessionKey: session.key },
  ]);
  expect(turn.agent).toContain(`spawn_task: {"task_id":"${suggestions[0].id}"}`);
  expect(await world.records()).toHaveLength(1);
});

test.each(['exec', 'acp'])('with no UI an %s agent gets no tools, and never our secrets', async (kind) => {
  const world = new World();
  Object.assign(world.env, { COPPICE_GATEWAY_TOKEN: 'secret', COPPICE_MCP_CONFIG: `${world.root}/stale` });
  addScriptedAgent(world, kind);
  const turn = await (await openSession(world)).send('tools\nsh env');
  expect(turn.agent).toContain('tools: none');
  expect(turn.agent).toContain('COPPICE_PORT=');
  expect(turn.agent).not.toMatch(/COPPICE_GATEWAY_TOKEN|COPPICE_MCP_CONFIG/);
});

/** A turn that goes on until `end`, and a way to call its socket. */
async function openTurn(world) {
  world.addShellAgent();
  const session = await openSession(world);
  const turn = session.send('echo "$COPPICE_MCP_CONFIG"; exec sleep 600');
  await expect.poll(session.said).toContain('mcp.json');
  const configFile = (await session.said()).trim();
  const files = turnFiles(configFile);
  const credential = fs.readFileSync(files.credential, 'utf8');
  const raw = (text) => json(connect(files.socket).end(text));
  const call = (tool, input, more = {}) => raw(JSON.stringify({ credential, tool, input, ...more }));
  const end = () => world.call('sessions.stop', { key: session.key }).then(() => turn);
  world.defer(end);
  return { configFile, credential, raw, call, end };
}

test('a credential serves only its own turn, its own suggestions and the two tools', async () => {
  const world = new World();
  attend(world);
  const [mine, theirs] = [await openTurn(world), await openTurn(world)];
  const { task_id } = (await theirs.call('spawn_task', TASK)).result;
  expect((await mine.call('dismiss_task', { task_id })).result.dismissed).toBe(false);
  for (const credential of [mine.credential, '', undefined])
    expect((await theirs.call('dismiss_task', { task_id }, { credential })).error).toContain('credential');
  expect((await mine.call('worktrees.list', {})).error).toContain('Invalid tool call');
  expect((await theirs.call('dismiss_task', { task_id })).result.dismissed).toBe(true);
});

test('bad input is refused, and the socket goes on serving', async () => {
  const world = new World();
  attend(world);
  const turn = await openTurn(world);
  expect((await turn.raw('{')).error).toContain('JSON');
  expect((await turn.raw(' '.repeat(256 * 1024 + 1))).error).toContain('256 KiB');
  expect((await turn.call('spawn_task', { ...TASK, title: 'x'.repeat(61) })).error).toContain('title');
  expect((await turn.call('spawn_task', { ...TASK, cwd: 'src' })).error).toContain('absolute');
  expect(await turn.call('spawn_task', { ...TASK, prompt: '\x01'.repeat(32_768) })).toHaveProperty('result');
});

test('the socket is private, refuses once the UI has gone, and ends with the turn', async () => {
  const world = new World();
  const detach = attend(world);
  const turn = await openTurn(world);
  expect(fs.statSync(dirname(turn.configFile)).mode & 0o777).toBe(0o700);
  expect(fs.readFileSync(turn.configFile, 'utf8')).not.toContain(turn.credential);
  detach();
  expect((await turn.call('spawn_task', TASK)).error).toContain('Nobody is attached');
  await turn.end();
  expect(fs.existsSync(dirname(turn.configFile))).toBe(false);
});
