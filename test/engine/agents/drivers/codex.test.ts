import { expect, test } from 'vitest';
import { CLI } from '../../../support/world.ts';
import { HEAR, standInFor } from '../stand-in.ts';

const reply = (id, result = {}) => [HEAR, { id, result }];
const event = (method, params) => ({ method, params: { threadId: 'one', ...params } });
const greeting = (account = {}) => [...reply(1), HEAR, ...reply(2, account)];
const opening = (id = 3) => [
  ...reply(id, { thread: { id: 'one' } }),
  ...reply(id + 1, { turn: { id: 'turn' } }),
  event('turn/started', {}),
];
const BEGIN = [...greeting(), ...opening()];
const end = (turn = {}) => event('turn/completed', { turn: { status: 'completed', ...turn } });
const paramsOf = (heard, name) => heard.find(({ method }) => method === name)?.params;

test('it resumes its thread, and its events become text', async () => {
  const { play, args, heard } = await standInFor('codex');
  const turn = await play(
    ...BEGIN,
    event('item/started', { item: { type: 'commandExecution', id: 'a', command: 'ls' } }),
    event('item/started', { item: { type: 'fileChange', id: 'b', changes: [{ path: 'a.txt' }] } }),
    event('turn/completed', { threadId: 'helper', turn: { status: 'failed' } }),
    event('item/completed', { item: { type: 'agentMessage', id: 'c', text: 'Done.' } }),
    end(),
  );
  expect(args()).toEqual(['app-server']);
  expect(turn).toMatchObject({ exit: 'success', tool: 'ls\nEdit a.txt\n', agent: 'Done.\n' });
  await play(...BEGIN, end());
  expect(paramsOf(heard(), 'thread/resume')).toMatchObject({ threadId: 'one', sandbox: 'workspace-write' });
});

test('a lost thread is replaced', async () => {
  const { play, heard } = await standInFor('codex');
  await play(...BEGIN, end());
  const refusal = { id: 3, error: { code: -32600, message: 'no rollout found' } };
  const turn = await play(...greeting(), HEAR, refusal, ...opening(4), end());
  expect(turn).toMatchObject({ exit: 'success', system: expect.stringContaining('(no rollout found)') });
  expect(paramsOf(heard(), 'turn/start').input[0].text).toMatch(/> .*say hello/);
});

test('it is handed our server, but not the credential', async () => {
  const { world, play, heard } = await standInFor('codex', { attended: true });
  await play('cp "$(dirname "$COPPICE_MCP_CONFIG")/credential" "$ROOT"', ...BEGIN, end());
  const server = paramsOf(heard(), 'thread/start').config['mcp_servers.coppice'];
  expect(server).toMatchObject({ command: process.execPath, args: [CLI, 'mcp'] });
  expect(JSON.stringify(heard())).not.toContain(world.sh('cat "$ROOT/credential"'));
});

test('an edit is granted only if every path, moved to or from, is in the worktree', async () => {
  const { play, heard } = await standInFor('codex');
  const edit = (id, changes) => [
    event('item/started', { item: { type: 'fileChange', id, changes } }),
    { id, ...event('item/fileChange/requestApproval', { itemId: id }) },
    HEAR,
  ];
  const { denied } = await play(
    ...BEGIN,
    ...edit('in', [{ path: 'a.txt' }]),
    ...edit('out', [{ path: 'a.txt', kind: { move_path: '../a.txt' } }]),
    ...edit('unnamed', []),
    ...[
      { id: 'run', ...event('item/commandExecution/requestApproval', { command: 'make', cwd: '/srv' }) },
      HEAR,
    ],
    end(),
  );
  const decisions = heard().flatMap(({ result }) => result?.decision ?? []);
  expect(decisions).toEqual(['accept', 'decline', 'decline', 'decline']);
  expect(denied.map(({ title }) => title)).toEqual([
    'Edit a.txt, ../a.txt',
    'Edit files that it does not name',
    'make (in /srv)',
  ]);
});

test("usage is the turn's own, and has no price", async () => {
  const { play } = await standInFor('codex');
  const tokens = (count) => ({ inputTokens: count, outputTokens: count / 10 });
  const used = (total, last) =>
    event('thread/tokenUsage/updated', { tokenUsage: { total: tokens(total), last: tokens(last) } });
  const turn = await play(
    ...greeting(),
    used(500, 500),
    ...opening(),
    used(600, 100),
    used(600, 100),
    used(800, 200),
    end(),
  );
  expect(turn.usage).toEqual(tokens(300));
});

test.each([
  [
    /^codex failed: Quota exceeded$/,
    [...BEGIN, end({ status: 'failed', error: { message: 'Quota exceeded' } })],
  ],
  [/^codex stopped early \(interrupted\)$/, [...BEGIN, end({ status: 'interrupted' })]],
  [/^codex is not signed in .* "codex login"/, greeting({ requiresOpenaiAuth: true, account: null })],
  [
    /^codex failed: Unknown method\. If it is older than/,
    [HEAR, { id: 1, error: { message: 'Unknown method' } }],
  ],
  [/^codex exited with code 75$/, [...BEGIN, 'exit 75']],
])('a failure is reported as %s', async (reason, steps) => {
  const { play } = await standInFor('codex');
  expect(await play(...steps)).toMatchObject({ exit: 'error', reason: expect.stringMatching(reason) });
});
