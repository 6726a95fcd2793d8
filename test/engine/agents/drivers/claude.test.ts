import { expect, test } from 'vitest';
import { CLI } from '../../../support/world.ts';
import { sendAnswering } from '../scripted.ts';
import { HEAR, standInFor } from '../stand-in.ts';

const init = (session_id = 'first') => ({ type: 'system', subtype: 'init', session_id });
const result = (more = {}) => ({ type: 'result', subtype: 'success', result: 'Done.', ...more });
const request = (tool_name, input, more = {}) => ({
  type: 'control_request',
  request_id: 'r',
  request: { subtype: 'can_use_tool', tool_name, input, ...more },
});
const behaviours = (heard) => heard.slice(1).map(({ response }) => response.response.behavior);

test('it gets a session id, then resumes the one that it reported, and the prompt is never an argument', async () => {
  const { play, args, heard } = await standInFor('claude');
  await play(HEAR, init(), result());
  expect(args().join(' ')).toMatch(
    / acceptEdits --permission-prompt-tool stdio .* --session-id [0-9a-f-]{36}$/,
  );
  expect(heard()).toEqual([{ type: 'user', message: { role: 'user', content: 'say hello' } }]);
  await play(init('--dangerous'), result());
  await play(init(), result());
  expect(args().slice(-2)).toEqual(['--resume', 'first']);
});

test('its events become text, unknown lines are shown as they are, and its log is not', async () => {
  const { play } = await standInFor('claude');
  const content = [
    { type: 'tool_use', name: 'Bash', input: { command: 'ls' } },
    { type: 'text', text: 'Done.' },
  ];
  const odd = ['Warning', 'null', '{"type":"novel"}', '{"type":"assistant","message":{"content":5}}'];
  const printOdd = odd.map((line) => `echo '${line}'`);
  expect(
    await play(
      init(),
      'echo log >&2',
      { type: 'assistant', message: { content } },
      result(),
      ...printOdd,
      'printf cut',
    ),
  ).toMatchObject({
    exit: 'success',
    tool: 'Bash ls\n',
    agent: `Done.\n${odd.join('\n')}\ncut\n`,
    system: '',
  });
});

test('it is handed our server, and allowed its two tools only', async () => {
  const { play, args } = await standInFor('claude', { attended: true });
  await play(init(), result());
  const [flag, config, ...rest] = args().slice(-4);
  expect([flag, ...rest]).toEqual([
    '--mcp-config',
    '--allowedTools',
    'mcp__coppice__spawn_task,mcp__coppice__dismiss_task',
  ]);
  expect(JSON.parse(config).mcpServers.coppice).toMatchObject({
    command: process.execPath,
    args: [CLI, 'mcp'],
  });
});

test.each([
  ['ask', ['deny', 'deny', 'deny', 'deny']],
  ['edits', ['allow', 'deny', 'deny', 'deny']],
  ['all', ['allow', 'allow', 'allow', 'allow']],
])('at the level %s, with nobody to ask, the answers are %j', async (level, answers) => {
  const { play, heard } = await standInFor('claude', { more: `permissions = "${level}"` });
  const requests = [
    request('Write', { file_path: 'new.txt' }),
    request('Write', { file_path: '.git' }),
    request('Edit', { file_path: 'guarded.txt' }, { decision_reason_type: 'rule' }),
    request('Bash', { command: 'npm test\nrm -r src' }),
  ];
  const { denied = [] } = await play(HEAR, init(), ...requests.flatMap((step) => [step, HEAR]), result());
  expect(behaviours(heard())).toEqual(answers);
  const titles = ['Write new.txt', 'Write .git', 'Edit guarded.txt', 'npm test\nrm -r src'];
  expect(denied.map(({ title }) => title)).toEqual(titles.filter((_, index) => answers[index] === 'deny'));
});

test("a person's refusal is no denial", async () => {
  const { world, session, script, heard } = await standInFor('claude', { attended: true });
  script(HEAR, init(), request('Bash', { command: 'make' }), HEAR, result());
  const turn = await sendAnswering(world, session, 'go', 'reject_once');
  expect([turn.exit, turn.asked, turn.denied, behaviours(heard())]).toEqual([
    'success',
    ['make'],
    undefined,
    ['deny'],
  ]);
});

test('a request that it withdraws is no longer shown', async () => {
  const { world, session, play } = await standInFor('claude', { attended: true });
  const until = (name) => `until [ -e "$ROOT/${name}" ]; do sleep 0.05; done`;
  const withdrawal = { type: 'control_cancel_request', request_id: 'r' };
  const turn = play(
    init(),
    request('Bash', { command: 'make' }),
    until('one'),
    withdrawal,
    until('two'),
    result(),
  );
  await expect.poll(session.row).toMatchObject({ state: 'waiting' });
  world.write(`${world.root}/one`, '');
  await expect.poll(session.row).toMatchObject({ state: 'running' });
  world.write(`${world.root}/two`, '');
  expect((await turn).denied).toBeUndefined();
});

test("usage includes cached input, and the cost is this turn's share of the conversation's", async () => {
  const { play } = await standInFor('claude');
  const usage = { input_tokens: 1, cache_read_input_tokens: 10, output_tokens: 5 };
  await play(init(), result({ usage, total_cost_usd: 0.25 }));
  const turn = await play(init(), result({ usage, total_cost_usd: 0.75 }));
  expect(turn.usage).toEqual({ inputTokens: 11, outputTokens: 5, costUsd: 0.5 });
  expect((await play(init(), result({ usage }))).usage).toEqual({ inputTokens: 11, outputTokens: 5 });
});

test.each([
  [
    result({ is_error: true, result: 'Credit balance is too low' }),
    /^claude failed: Credit balance is too low$/,
  ],
  [{ type: 'result', subtype: 'error_max_turns' }, /^claude failed: error_max_turns$/],
  [result({ is_error: true, api_error_status: 401 }), /^claude is not signed in .* "claude auth login"/],
  [
    { type: 'system', subtype: 'api_retry', error: 'authentication_failed', attempt: 3 },
    /^claude is not signed in/,
  ],
  ['true', /^claude exited before it had answered$/],
])('%j is a failure, though it exits with 0', async (step, reason) => {
  const { play } = await standInFor('claude');
  expect(await play(init(), step)).toMatchObject({ exit: 'error', reason: expect.stringMatching(reason) });
});

test.each([75, 3])('exiting with %i is an error, and is not tried again', async (code) => {
  const { world, script } = await standInFor('claude');
  script(init(), `exit ${code}`);
  const run = await world.call('sessions.run', { agentId: 'claude', cwd: world.repo, prompt: 'go' });
  expect(run).toMatchObject({ exit: 'error', attempts: 1, reason: `claude exited with code ${code}` });
});

test('a conversation is given up only once another has begun, which gets a summary', async () => {
  const { play, heard, args } = await standInFor('claude');
  await play(init(), result());
  expect((await play('exit 1')).exit).toBe('error');
  await play(init(), result());
  expect(args().at(-1)).toBe('first');
  const turn = await play('case "$*" in *--resume*) exit 1;; esac', HEAR, init('second'), result());
  expect(turn).toMatchObject({ exit: 'success', system: expect.stringContaining('begins a new one') });
  expect(heard()[0].message.content).toMatch(/> .*Done\.[\s\S]*\n\nsay hello$/);
  await play(init('second'), result());
  expect(args().at(-1)).toBe('second');
});
