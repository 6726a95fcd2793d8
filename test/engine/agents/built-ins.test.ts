import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import pins from '../../../fixtures/agents/real/package.json' with { type: 'json' };
import { BUILT_IN } from '../../../source/engine/agents/built-ins.ts';
import { ACP_AGENT, standInFor } from './stand-in.ts';

test('the versions that messages name are those that are tested', () => {
  expect([...BUILT_IN.values()].map(({ tested }) => tested).sort()).toEqual(
    Object.values(pins.dependencies).sort(),
  );
});

describe.each(['claude', 'codex', 'gemini'])('%s', (agentId) => {
  test.each([
    [
      'echo "unknown option" >&2; exit 2',
      /exited with code 2 before it had begun \(unknown option\)\. If it is older than/,
    ],
    ['echo "Usage: ..."', /exited with code 0 before it had begun \(Usage: \.\.\.\)/],
    ['exec yes rubbish', /kept printing text that is not its protocol/],
    ["exec tr '\\0' x </dev/zero", /printed a line of over 32 MiB/],
  ])('doing `%s` fails by name, and its work is kept', async (step, reason) => {
    const { session, play } = await standInFor(agentId);
    const turn = await play('echo work >new.txt', step);
    expect(turn).toMatchObject({
      exit: 'error',
      reason: expect.stringMatching(`^${agentId} ${reason.source}`),
    });
    expect(fs.readFileSync(`${session.worktree.path}/new.txt`, 'utf8')).toBe('work\n');
  });

  test('is ended when it stays silent', async () => {
    const { play } = await standInFor(agentId, { more: 'silence_seconds = 0.1' });
    expect((await play('exec sleep 600')).reason).toMatch(`${agentId} did not respond for 0.1 s`);
  });
});

test('the error output of an agent that crashes is shown', async () => {
  const { play } = await standInFor('codex');
  expect((await play('echo panicked >&2; kill -KILL $$')).system).toMatch(
    /panicked\ncodex was ended by SIGKILL/,
  );
});

test.each([
  ['gemini', ['--acp', '--approval-mode', 'default']],
  ['opencode', ['acp']],
])('%s is started with %j, and spoken to in ACP', async (agentId, words) => {
  const { play, args } = await standInFor(agentId);
  expect(await play(ACP_AGENT)).toMatchObject({ exit: 'success', agent: 'hello\n' });
  expect(args()).toEqual(words);
});

test.each([
  ['trusts the source', '{"REPO": "TRUST_FOLDER"}', true, 'true'],
  ['trusts its parent', '\ufeff// Mine\r\n{"ROOT/other": "TRUST_PARENT"}', true, 'true'],
  ['distrusts the source', '{"ROOT": "TRUST_FOLDER", "REPO": "DO_NOT_TRUST"}', false, 'false'],
  ['has a broken list', '{"REPO', false, 'false'],
  ['has not said, and the project has settings', '{}', true, 'unset'],
  ['has not said, and the project has nothing that would run', '{}', false, 'true'],
])("Gemini's trust, where the user %s", async (_, list, hasSettings, trust) => {
  const { world, session, play } = await standInFor('gemini', { attended: true });
  const text = list.replace('REPO', world.repo).replace('ROOT', world.root);
  world.write(`${world.home}/.gemini/trustedFolders.json`, text);
  if (hasSettings) world.write(`${session.worktree.path}/.gemini/settings.json`, '{}');
  await play('{ printenv GEMINI_CLI_TRUST_WORKSPACE || echo unset; } >"$ROOT/trust"');
  expect(world.sh('cat "$ROOT/trust"')).toBe(trust);
});

test("at the level ask, opencode asks about all that the user's rules do not deny", async () => {
  const { world, play } = await standInFor('opencode', { more: 'permissions = "ask"' });
  const permission = { bash: { 'ls *': 'allow', 'rm *': 'deny' } };
  await play(
    'if [ "$1" = debug ]; then',
    { permission },
    'else printenv OPENCODE_PERMISSION >"$ROOT/rules"; fi',
  );
  expect(JSON.parse(world.sh('cat "$ROOT/rules"'))).toMatchObject({
    'edit*': { '*': 'ask' },
    'bash*': { '*': 'ask', 'ls *': 'ask', 'rm *': 'deny' },
  });
  expect((await play('echo "no such command" >&2')).reason).toMatch(
    /^opencode did not show .*no such command/,
  );
});

test("an agent's PATH has nothing of the source checkout", async () => {
  const { world, play } = await standInFor('codex');
  world.env.PATH = `${world.repo}/node_modules/.bin:${world.env.PATH}`;
  await play('printenv PATH >"$ROOT/path"');
  expect(world.sh('cat "$ROOT/path"')).not.toContain(world.repo);
});

test.each([
  ['claude', (id) => `.claude/projects/one/${id}.jsonl`],
  ['gemini', (id) => `.gemini/tmp/one/chats/session-1-${id.slice(0, 8)}.jsonl`],
])('opened interactively, %s resumes only a conversation that it has', async (agentId, fileOf) => {
  const { world, session } = await standInFor(agentId);
  const open = async () => {
    const { agentCommand, visitId } = await world.call('worktrees.enter', {
      id: session.worktree.id,
      withAgent: true,
    });
    await world.call('worktrees.leave', { visitId });
    return agentCommand;
  };
  const [, , id] = await open();
  world.write(`${world.home}/.gemini/tmp/stray`, '');
  world.write(`${world.home}/.claude/projects/.DS_Store`, '');
  expect(await open()).toEqual([agentId, '--session-id', id]);
  world.write(`${world.home}/${fileOf(id)}`, '');
  expect(await open()).toEqual([agentId, '--resume', id]);
});
