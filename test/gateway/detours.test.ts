import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serve } from '../support/gateway.ts';
import { World } from '../support/world.ts';

async function withWriter() {
  const world = new World();
  world.addShellAgent();
  const gateway = await serve(world);
  const writer = await gateway.client({ token: await gateway.tokenFor('operator.write') });
  const refuses = (name, params) =>
    expect(writer.call(name, params)).rejects.toMatchObject({ code: 'forbidden' });
  return { world, writer, admin: await gateway.client(), refuses };
}

test("a write token cannot run an admin's command again, or prompt a session that may do everything", async () => {
  const { world, admin, refuses } = await withWriter();
  const command = ['sh', '-c', 'echo ran >>"$ROOT/count"; exit 3'];
  const { sessionKey } = await admin.call('sessions.run', { command, cwd: world.repo });
  await refuses('sessions.send', { key: sessionKey, message: 'again', wait: true });
  expect(world.sh('cat count', world.root)).toBe('ran');
  const { key } = await admin.call('sessions.create', { worktree: true, permissions: 'all' });
  await refuses('sessions.send', { key, message: 'true' });
  await refuses('sessions.create', { worktree: true, permissions: 'all' });
});

test('a write token cannot aim a card or a suggestion outside a workspace, or widen its permissions', async () => {
  const { world, writer, admin, refuses } = await withWriter();
  const workspace = { kind: 'worktree', path: world.home };
  await refuses('workboard.cards.create', { title: 'x', workspace });
  await refuses('workboard.cards.create', { title: 'x', permissions: 'all' });
  const own = (await writer.call('workboard.cards.create', { title: 'x' })).card;
  await refuses('workboard.cards.update', { id: own.id, workspace });
  const { card } = await admin.call('workboard.cards.create', { title: 'y', workspace });
  await refuses('workboard.cards.update', { id: card.id, prompt: 'touch planted' });
  await refuses('workboard.cards.move', { id: card.id, status: 'ready' });
  await refuses('taskSuggestions.create', {
    title: 't',
    prompt: 'p',
    tldr: 't',
    cwd: world.home,
    sessionKey: 'any',
  });
});

test("a write token's card runs no script and is not merged, though an admin dispatches it", async () => {
  const { world, writer, admin } = await withWriter();
  world.addShellAgent('worktree_auto_merge = true');
  world.addScript('setup', 'touch "$ROOT/setup-ran"');
  await writer.call('workboard.cards.create', { title: 'x', prompt: 'touch made', status: 'ready' });
  await admin.call('workboard.cards.dispatch', { wait: true });
  expect((await admin.call('workboard.cards.list', {})).cards).toMatchObject([{ status: 'review' }]);
  expect([join(world.root, 'setup-ran'), join(world.repo, 'made')].filter(fs.existsSync)).toEqual([]);
});

test('no token can make another', async () => {
  const { admin } = await withWriter();
  await expect(admin.call('tokens.create', { scope: 'operator.admin' })).rejects.toMatchObject({
    code: 'unknown-method',
  });
});
