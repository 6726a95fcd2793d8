import fs from 'node:fs';
import { expect, test } from 'vitest';
import { World } from '../../support/world.ts';

/** A world whose PATH holds only git, sh and these programs, so that no real agent is found. */
function worldWith(...programs) {
  const world = new World();
  world.sh('mkdir bin; ln -s "$(command -v git)" "$(command -v sh)" bin', world.root);
  for (const program of programs) world.write(`${world.root}/bin/${program}`, '#!/bin/sh\n', 0o755);
  world.env.PATH = `${world.root}/bin`;
  return world;
}

const run = (world, params = {}) =>
  world.call('sessions.run', { cwd: world.repo, prompt: 'echo hi', ...params });

test('the default agent is default_agent, else main, else the first built-in on PATH', async () => {
  const world = worldWith('opencode', 'codex');
  const preferred = async () =>
    (await world.call('agents.available')).agents.find(({ isDefault }) => isDefault).id;
  expect(await preferred()).toBe('codex');
  world.addShellAgent();
  expect(await preferred()).toBe('main');
  world.configure('default_agent = "opencode"');
  expect(await preferred()).toBe('opencode');
});

test('with no agent at all, the error says where to describe one', async () => {
  await expect(run(worldWith())).rejects.toMatchObject({
    code: 'agent-unusable',
    hint: expect.stringContaining('agents/main/agent.toml'),
  });
});

test('a mistyped agent gets a suggestion', async () => {
  await expect(run(worldWith(), { agentId: 'claud' })).rejects.toMatchObject({
    code: 'not-found',
    hint: expect.stringContaining('claude'),
  });
});

const SH = '[agent]\ncommand = ["sh"]\n';

test.each([
  [`${SH}[capabilities]\nshell = false`, /agent\.toml: \[capabilities\] is not supported/],
  [`${SH}[container]\nworktree_automerge = true`, /unknown key "container\.worktree_automerge"/],
  [`${SH}[container]\nsandbox = "docker"`, /container\.sandbox/],
  [`${SH}[container]\nsandbox_network = false`, /need sandbox = "bubblewrap"/],
  [`${SH}protocol = "http"`, /agent\.protocol/],
  [`${SH}workspace = "project"`, /agent\.workspace: must be an absolute path/],
  [`${SH}retry_codes = [0]`, /agent\.retry_codes/],
  ['[agent]\ncommand = "sh"', /agent\.command/],
  ['[agent]\ncommand = []', /must name a program/],
  ['[agent]', /agent\.command is missing/],
  ['[agent', /agent\.toml/],
  [Buffer.from(`\ufeff${SH}`, 'utf16le'), /not UTF-16/],
  ['[agent]\ncommand = ["absent"]', /"absent" of the agent "main" was not found on PATH/],
  ['[agent]\ncommand = ["./a.txt"]', /is not executable/],
])('bad file %# is refused before anything is created: %j', async (toml, message) => {
  const world = worldWith();
  world.addAgent('main', toml);
  await expect(run(world)).rejects.toThrow(message);
  expect(await world.records()).toEqual([]);
  expect((await world.call('sessions.list')).sessions).toEqual([]);
  expect(fs.readdirSync(`${world.repo}/.git/refs/heads`)).toEqual(['main']);
});

test('a file with a byte-order mark and CRLF works, and ~ is the home folder', async () => {
  const world = new World();
  world.write(`${world.home}/agent`, '#!/bin/sh\nexit 3\n', 0o755);
  world.addAgent('main', '\ufeff[agent]\r\ncommand = ["~/agent"]\r\nworkspace = "~/../my repo"\r\n');
  expect(await run(world, { cwd: undefined })).toMatchObject({
    exit: 'keep-alive',
    worktree: { repoRoot: world.repo },
  });
});

test('one bad file does not hide the other agents', async () => {
  const world = worldWith('gemini');
  world.addAgent('broken', '[agent');
  const { agents } = await world.call('agents.available');
  expect(agents.filter(({ problem }) => !problem).map(({ id }) => id)).toEqual(['gemini']);
  expect(agents.find(({ id }) => id === 'broken').problem).toContain('agent.toml');
});
