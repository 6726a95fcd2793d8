import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { isAlive } from '../../../../source/system/process-tree.ts';
import { World } from '../../../support/world.ts';
import { addScriptedAgent, attend, openSession } from '../scripted.ts';

async function start(options = {}) {
  const world = new World();
  if (options.attended) attend(world);
  addScriptedAgent(world, 'acp', options);
  return { world, session: await openSession(world) };
}

test('a turn streams text and tool calls, and works in the worktree', async () => {
  const { world, session } = await start();
  const turn = await session.send('say héllo\nwrite new.txt text\ncommit Add it\nsay done');
  expect(turn).toMatchObject({
    exit: 'success',
    agent: 'héllo\ndone\n',
    tool: 'Write new.txt\nCommit "Add it"\n',
  });
  expect(world.sh('git log -1 --format=%s', session.worktree.path)).toBe('Add it');
});

test.each([
  [[], 'loaded'],
  [['--resume'], 'resumed'],
])('with %j the next turn continues the conversation, and no history is echoed', async (flags, how) => {
  const { session } = await start({ flags });
  const first = await session.send('session');
  expect(first.agent).toMatch(/^session \S+ new\n$/);
  expect((await session.send('session')).agent).toBe(first.agent.replace('new', how));
});

test.each([
  ['--no-load', 'neither load nor resume'],
  ['--forgetful', 'not found'],
])('an agent that cannot continue (%s) begins anew, and the transcript says so', async (flag, cause) => {
  const { session } = await start({ flags: [flag] });
  await session.send('say first');
  const turn = await session.send('session');
  expect(turn).toMatchObject({ exit: 'success', agent: expect.stringMatching(/ new\n$/) });
  expect(turn.system).toMatch(new RegExp(`cannot continue its conversation .*${cause}`));
});

test('with nobody attached a permission request is rejected, and the transcript says so', async () => {
  const { session } = await start();
  const turn = await session.send('ask Delete it');
  expect(turn.agent).toBe('rejected\n');
  expect(turn.system).toContain('Permission for "Delete it": refused, because there was nobody to ask');
});

test('a permission request waits for the attached person', async () => {
  const { world, session } = await start({ attended: true });
  const turn = session.send('ask Delete it');
  await expect.poll(session.row).toMatchObject({ state: 'waiting', permission: { title: 'Delete it' } });
  await world.call('sessions.answer', { requestId: (await session.row()).permission.id, optionId: 'allow' });
  expect(await turn).toMatchObject({ exit: 'success', agent: 'allowed\n' });
});

test('a stop cancels an open permission request', async () => {
  const { world, session } = await start({ attended: true });
  const turn = session.send('ask Delete it');
  await expect.poll(session.row).toMatchObject({ state: 'waiting' });
  await world.call('sessions.stop', { key: session.key });
  expect(await turn).toMatchObject({ reason: 'main was stopped', agent: 'Cancelled.\n' });
  expect((await session.row()).permission).toBeUndefined();
});

test.each([
  [[], 'ready\nCancelled.\n'],
  [['--deaf'], 'ready\n'],
])('a stop sends a cancel, then ends the process tree (%j)', async (flags, agent) => {
  const { world, session } = await start({ flags });
  const turn = session.send('sh sleep 600 >/dev/null 2>&1 & echo $! >"$ROOT/pid"\nsay ready\nwait');
  await expect.poll(session.said).toContain('ready');
  await world.call('sessions.stop', { key: session.key });
  expect(await turn).toMatchObject({ exit: 'error', reason: 'main was stopped', agent });
  expect(isAlive(Number(fs.readFileSync(`${world.root}/pid`, 'utf8')))).toBe(false);
});

test.each([
  ['stop refusal', 'main refused to go on'],
  ['stop max_tokens', 'main stopped at its limit of tokens'],
  ['fail Out of credit', 'main failed: Out of credit'],
  ['exit 9', 'main exited with code 9'],
  ['exit 0', 'main exited before it had answered'],
  ['sh kill -KILL $PPID', 'main was ended by SIGKILL'],
])('"%s" is an error with a clear reason', async (step, reason) => {
  const { session } = await start();
  expect(await session.send(`say before\n${step}`)).toMatchObject({
    exit: 'error',
    reason,
    agent: 'before\n',
  });
});

test('an agent that is signed out says how to sign in', async () => {
  const { session } = await start({ flags: ['--signed-out'], more: 'interactive = ["scripted", "login"]' });
  expect((await session.send('say hi')).reason).toMatch(/not signed in .* Run "scripted login"/);
});

test('an agent that never answers the handshake is ended at its time limit', async () => {
  const world = new World();
  world.addAgent('main', '[agent]\ncommand = ["sleep", "600"]\nprotocol = "acp"\ntimeout_seconds = 0.2');
  const result = await world.call('sessions.run', { cwd: world.repo, prompt: 'hi' });
  expect(result).toMatchObject({ exit: 'error', reason: 'main timed out' });
});

test('what is not the protocol is shown as text, and nothing reaches our own console', async () => {
  const complaints = vi.spyOn(console, 'error');
  const { session } = await start();
  const text = ['Loading...', '[1]', 'null', '{"level":"info"}', '{"jsonrpc":"2.0","id":"x","result":1}'];
  const novelty = '{"jsonrpc":"2.0","method":"session/update","params":{"update":{"sessionUpdate":"novel"}}}';
  const turn = await session.send([...text, novelty].map((line) => `raw ${line}`).join('\n'));
  expect(turn).toMatchObject({ exit: 'success', agent: `${text.join('\n')}\n` });
  expect(complaints).not.toHaveBeenCalled();
});

test('every update of a long answer arrives in order, though the agent exits at once', async () => {
  const { session } = await start();
  const numbers = Array.from({ length: 3000 }, (_, index) => `${index}\n`);
  const turn = await session.send(`${numbers.map((number) => `say ${number}`).join('')}exit 1`);
  expect(turn.agent).toBe(numbers.join(''));
});

test('the built command drives an ACP agent, and reports its errors', async () => {
  const world = new World();
  addScriptedAgent(world, 'acp');
  const { code, json } = await world.json(['run', 'write new.txt text\nfail Out of credit']);
  expect(code).toBe(1);
  expect(json).toMatchObject({ outcome: 'kept', reason: 'main failed: Out of credit' });
});
