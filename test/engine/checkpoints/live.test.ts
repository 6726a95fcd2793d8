import { expect, test } from 'vitest';
import { TypedLine } from '../../../source/holder/agent/typed-line.ts';
import { addLiveAgent, startLive } from '../../support/live.ts';
import { World } from '../../support/world.ts';

const turnsOf = async (world) =>
  (await world.call('worktrees.turns', { id: 'task' })).turns.map(({ prompt, files }) => [prompt, ...files]);

test("a live turn holds only the agent's work, whether its prompt was given, sent or typed", async () => {
  const world = new World();
  addLiveAgent(world);
  const task = await startLive(world, 'touch given');
  await task.wait();
  world.sh('touch mine', task.path);
  await task.send('touch sent');
  world.sh('touch mine-too', task.path);
  await task.press('touch typed\r');
  await task.wait();
  expect(await turnsOf(world)).toEqual([
    ['touch given', 'given'],
    ['touch sent', 'sent'],
    ['touch typed', 'typed'],
  ]);
  await world.call('worktrees.rewind', { id: 'task' });
  expect(world.sh('git ls-files -o', task.path).split('\n')).toEqual(['given', 'mine', 'mine-too', 'sent']);

  await task.press('touch again\r');
  await task.wait();
  await task.shows(/touch again # Note from Coppice: the user ran a rewind/);
  await world.call('worktrees.rewind', { id: 'task', to: 1 });
  await task.send('touch last');
  await task.shows(/touch last # Note from Coppice/);
  await task.send('ask');
  expect(await task.screen()).toMatch(/^ask$/m);
  await expect(world.call('worktrees.rewind', { id: 'task' })).rejects.toThrow(/in the middle of a turn/);
  await task.stop();
  expect((await world.call('worktrees.turns', { id: 'task' })).turns.at(-1).endedAt).toBeDefined();
});

test.each([
  [['fix', ' it', '\r'], 'fix it'],
  [['fixx\x7f', '\x1b[I', '\x1b[13u'], 'fix'],
  [['\x1b[200~one\r', 'two\x1b[201~', '\r'], 'one\ntwo'],
  [['fix', '\x1b[D', 'x\r'], undefined],
  [['fix', '\x1b\r', 'more\r'], undefined],
])('the keys %j send one line: %j', (chunks, line) => {
  const typed = new TypedLine();
  expect(chunks.flatMap((keys) => typed.take(keys) ?? []).map((enter) => enter.line)).toEqual([line]);
});
