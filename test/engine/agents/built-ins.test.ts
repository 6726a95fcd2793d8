import fs from 'node:fs';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { CLI, PROJECT, World } from '../../support/world.ts';
import { attend, openSession } from './scripted.ts';

/** A stand-in for a built-in agent, which records its arguments and runs its prompt as a shell script. */
async function standInFor(agentId, { attended = false, body = 'exec sh' } = {}) {
  const world = new World();
  world.write(
    `${world.root}/bin/${agentId}`,
    `#!/bin/sh\nprintf '%s\\n' "$@" >"$ROOT/args"\n${body}\n`,
    0o755,
  );
  world.env.PATH = `${world.root}/bin:${world.env.PATH}`;
  if (attended) attend(world);
  const session = await openSession(world, { agentId, cwd: world.repo });
  return { world, session, args: () => fs.readFileSync(`${world.root}/args`, 'utf8').trim().split('\n') };
}

const print = (...lines) =>
  `cat <<'END'\n${lines.map((line) => (typeof line === 'string' ? line : JSON.stringify(line))).join('\n')}\nEND`;

test('Claude Code gets a session id, and then resumes the one that it reported', async () => {
  const { session, args } = await standInFor('claude');
  const common = ['-p', '--output-format', 'stream-json', '--verbose', '--permission-mode', 'acceptEdits'];
  await session.send(print({ type: 'system', session_id: 'first' }));
  expect(args()).toEqual([...common, '--session-id', expect.stringMatching(/^[0-9a-f-]{36}$/)]);
  await session.send(print({ type: 'system', session_id: '--dangerous' }));
  await session.send('true');
  expect(args()).toEqual([...common, '--resume', 'first']);
});

test("Claude Code's events become text, and unknown lines are shown as they are", async () => {
  const { session } = await standInFor('claude');
  const content = [
    { type: 'tool_use', name: 'Bash', input: { command: 'ls' } },
    { type: 'text', text: 'Done.' },
  ];
  const odd = ['Warning', 'null', '{"type":"novel"}', '{"type":"assistant","message":{"content":5}}'];
  const turn = await session.send(
    `${print({ type: 'assistant', message: { content } }, { type: 'result', result: 'Done.' }, ...odd)}\nprintf unfinished`,
  );
  expect(turn).toMatchObject({
    exit: 'success',
    tool: 'Bash ls\n',
    agent: `Done.\n${odd.join('\n')}\nunfinished\n`,
  });
});

test('Claude Code is handed our server, and allowed its two tools only', async () => {
  const { session, args } = await standInFor('claude', { attended: true });
  const { agent } = await session.send('cat "$COPPICE_MCP_CONFIG"');
  const { env, ...server } = JSON.parse(agent).mcpServers.coppice;
  expect(server).toEqual({ command: process.execPath, args: [CLI, 'mcp'] });
  expect(args().slice(-4)).toEqual([
    '--mcp-config',
    env.COPPICE_MCP_CONFIG,
    '--allowedTools',
    'mcp__coppice__spawn_task,mcp__coppice__dismiss_task',
  ]);
});

test('Codex resumes its thread, and its events become text', async () => {
  const { session, args } = await standInFor('codex');
  const done = (item) => ({ type: 'item.completed', item });
  const turn = await session.send(
    print(
      { type: 'thread.started', thread_id: 'thread-1' },
      done({ type: 'command_execution', command: 'ls' }),
      done({ type: 'file_change', changes: [{ path: 'a.txt' }] }),
      done({ type: 'agent_message', text: 'Done.' }),
      { type: 'turn.failed', error: { message: 'Out of credit' } },
      '{"type":"novel"}',
    ),
  );
  expect(args()).toEqual(['exec', '--json', '-s', 'workspace-write', '-']);
  expect(turn).toMatchObject({ tool: 'ls\nedit a.txt\n', agent: 'Done.\nOut of credit\n{"type":"novel"}\n' });
  await session.send('true');
  expect(args()).toEqual(['exec', '--json', '-s', 'workspace-write', 'resume', 'thread-1', '-']);
});

test('Codex is handed our server as TOML settings, which do not hold the credential', async () => {
  const { session, args } = await standInFor('codex', { attended: true });
  const { agent: credential } = await session.send('cat "$(dirname "$COPPICE_MCP_CONFIG")/credential"');
  const settings = args().filter((_, index, all) => all[index - 1] === '-c');
  expect(parse(settings.join('\n')).mcp_servers.coppice).toMatchObject({
    command: process.execPath,
    args: [CLI, 'mcp'],
    env: { COPPICE_MCP_CONFIG: expect.stringMatching(/mcp\.json$/) },
  });
  expect(credential).toMatch(/^[0-9a-f]{64}\n$/);
  expect(args().join(' ')).not.toContain(credential.trim());
});

test.each([
  ['claude', 75],
  ['claude', 3],
  ['codex', 75],
])('%s exiting with %i is an error, and is not tried again', async (agentId, code) => {
  const { world } = await standInFor(agentId);
  const result = await world.call('sessions.run', { agentId, cwd: world.repo, prompt: `exit ${code}` });
  expect(result).toMatchObject({ exit: 'error', attempts: 1, reason: `${agentId} exited with code ${code}` });
});

test.each([
  ['gemini', '--acp'],
  ['opencode', 'acp'],
])('%s is started with %s, and spoken to in ACP', async (agentId, word) => {
  const body = `exec "${process.execPath}" "${PROJECT}/fixtures/agents/acp-agent.js"`;
  const { session, args } = await standInFor(agentId, { body });
  expect(await session.send('say hello')).toMatchObject({ exit: 'success', agent: 'hello\n' });
  expect(args()).toEqual([word]);
});
