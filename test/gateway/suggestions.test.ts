import { expect, test } from 'vitest';
import { addScriptedAgent } from '../engine/agents/scripted.ts';
import { serve } from '../support/gateway.ts';
import { World } from '../support/world.ts';

async function withUi() {
  const world = new World();
  world.addShellAgent();
  const gateway = await serve(world);
  const ui = await gateway.client({ suggestions: true });
  const task = {
    title: 'Fix the docs',
    prompt: 'echo once >>done',
    tldr: 'Why',
    cwd: world.repo,
    sessionKey: 'k',
  };
  const suggest = async (changes = {}) =>
    (await ui.call('taskSuggestions.create', { ...task, ...changes })).taskId;
  return { world, gateway, ui, suggest };
}

test('two clients that accept at once get the same session', async () => {
  const { world, gateway, ui, suggest } = await withUi();
  const [taskId, other] = [await suggest(), await gateway.client()];
  const [first, second] = await Promise.all(
    [ui, other].map((client) => client.call('taskSuggestions.accept', { taskId })),
  );
  expect(second).toEqual(first);
  expect(await ui.call('taskSuggestions.accept', { taskId })).toEqual(first);
  await expect.poll(() => ui.events.some(({ payload }) => payload.state === 'final')).toBe(true);
  const records = await world.records();
  expect(records).toMatchObject([{ name: 'fix-the-docs', ownerId: first.key }]);
  expect(world.sh('cat done', records[0].path)).toBe('once');
});

test('a suggestion that fails to start is offered again', async () => {
  const { world, ui, suggest } = await withUi();
  world.addScript('setup', 'test -e "$ROOT/mended"');
  const taskId = await suggest();
  await expect(ui.call('taskSuggestions.accept', { taskId })).rejects.toMatchObject({
    code: 'script-failed',
  });
  expect(ui.events.filter(({ payload }) => payload.action === 'created')).toHaveLength(2);
  expect((await ui.call('sessions.list', {})).sessions).toEqual([]);
  expect(await world.records()).toEqual([]);
  world.sh('touch "$ROOT/mended"');
  expect((await ui.call('taskSuggestions.accept', { taskId })).key).toBeTruthy();
});

test('suggestions are limited in length and number', async () => {
  const { suggest } = await withUi();
  for (const changes of [{ title: 'x'.repeat(61) }, { prompt: 'x'.repeat(32_769) }, { tldr: ' ' }]) {
    await expect(suggest(changes)).rejects.toMatchObject({ code: 'invalid-params' });
  }
  for (let made = 0; made < 100; made++) await suggest();
  await expect(suggest()).rejects.toMatchObject({ code: 'limit' });
});

test('an agent has spawn_task only while an admin with the capability is connected', async () => {
  const world = new World();
  addScriptedAgent(world, 'exec');
  const gateway = await serve(world);
  const admin = await gateway.client();
  const { key } = await admin.call('sessions.create', { worktree: true, cwd: world.repo });
  const tools = async () => {
    let output = '';
    await admin.call(
      'sessions.send',
      { key, message: 'tools', wait: true },
      { onNotice: ({ text }) => (output += text) },
    );
    return output;
  };
  await gateway.client({ suggestions: true, token: await gateway.tokenFor('operator.write') });
  expect(await tools()).not.toContain('spawn_task');
  const ui = await gateway.client({ suggestions: true });
  expect(await tools()).toContain('spawn_task');
  await ui.close();
  await expect.poll(tools).not.toContain('spawn_task');
});
