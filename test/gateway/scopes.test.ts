import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SERVED_METHODS } from '../../source/api/methods.ts';
import { SCOPES } from '../../source/model/scopes.ts';
import { serve, stateOf } from '../support/gateway.ts';
import { World } from '../support/world.ts';

const [READ, WRITE, ADMIN] = SCOPES;

test.each([undefined, ...SCOPES])('every method is allowed or refused to the scope %s', async (held) => {
  const gateway = await serve(new World());
  const options = { token: await gateway.tokenFor(held ?? READ), scopes: held ? SCOPES : [] };
  const [client, bare] = [await gateway.client(options), await gateway.bare({ ...options, auth: options })];
  for (const [name, { scope }] of Object.entries(SERVED_METHODS)) {
    const allowed = SCOPES.indexOf(held) >= SCOPES.indexOf(scope);
    // Parameters are checked after the scope, so a wrong one shows that the call got through.
    const { error } = await bare.request(name, { noSuchKey: 1 });
    expect(error, name).toMatchObject(
      allowed ? { code: 'INVALID_REQUEST' } : { code: 'FORBIDDEN', message: `missing scope: ${scope}` },
    );
    expect(client.obstacle(name), name).toBe(allowed ? undefined : `The token lacks the scope ${scope}.`);
  }
});

test('the methods shared with OpenClaw need the scopes that its clients expect', () => {
  const expected = {
    [READ]: 'worktrees.list sessions.list taskSuggestions.list workboard.cards.list',
    [WRITE]: `worktrees.branches worktrees.create sessions.create sessions.send taskSuggestions.create taskSuggestions.dismiss
      workboard.cards.create workboard.cards.move workboard.cards.delete`,
    [ADMIN]: `worktrees.remove worktrees.restore worktrees.gc sessions.delete
      taskSuggestions.accept workboard.cards.dispatch`,
  };
  for (const [scope, names] of Object.entries(expected)) {
    for (const name of names.split(/\s+/)) expect(SERVED_METHODS[name].scope, name).toBe(scope);
  }
});

test.each([
  [WRITE, SCOPES, [READ, WRITE]],
  [ADMIN, [READ, 'operator.pairing'], [READ]],
  [READ, [ADMIN], []],
  [ADMIN, undefined, []],
])('a token for %s that asks for %j gets %j', async (held, scopes, granted) => {
  const gateway = await serve(new World());
  const bare = await gateway.bare({ scopes, auth: { token: await gateway.tokenFor(held) } });
  expect(bare.frames[1].payload.auth.scopes).toEqual(granted);
});

test("write reaches an agent's workspace, and no other folder", async () => {
  const world = new World();
  world.addShellAgent();
  world.sh('git clone -q . "$ROOT/other"');
  const other = join(world.root, 'other');
  const gateway = await serve(world);
  const writer = await gateway.client({ token: await gateway.tokenFor(WRITE) });
  expect((await writer.call('worktrees.branches', { repoRoot: world.repo })).headBranch).toBe('main');
  const forbidden = { code: 'forbidden', message: 'missing scope: operator.admin' };
  await expect(writer.call('worktrees.branches', { repoRoot: other })).rejects.toMatchObject(forbidden);
  await expect(writer.call('sessions.create', { worktree: true, cwd: other })).rejects.toMatchObject(
    forbidden,
  );
});

test('without admin no script or hook runs, but .worktreeinclude applies', async () => {
  const world = new World();
  world.addShellAgent();
  world.sh('echo .env >.worktreeinclude; echo secret >.env; git add -A; git commit -qm include');
  world.addScript('setup', 'echo setup >>"$ROOT/ran"');
  for (const hook of ['post-checkout', 'reference-transaction', 'post-index-change']) {
    world.write(join(world.repo, '.git/hooks', hook), `#!/bin/sh\necho ${hook} >>"$ROOT/ran"\n`, 0o755);
  }
  const gateway = await serve(world);
  const [admin, writer] = [
    await gateway.client(),
    await gateway.client({ token: await gateway.tokenFor(WRITE) }),
  ];
  const { key, worktree } = await writer.call('sessions.create', { worktree: true, message: 'cp .env seen' });
  await expect.poll(() => fs.existsSync(join(worktree.path, 'seen'))).toBe(true);
  await expect.poll(() => stateOf(writer, key)).toBe('idle');
  await writer.call('worktrees.status', {});
  await writer.call('worktrees.diff', { id: worktree.id });
  expect(fs.existsSync(join(world.root, 'ran'))).toBe(false);

  // Nor when a turn has to restore the worktree first.
  await admin.call('worktrees.remove', { id: worktree.id });
  world.sh('rm -f "$ROOT/ran"');
  expect((await writer.call('sessions.send', { key, message: 'grep secret seen', wait: true })).exit).toBe(
    'success',
  );
  expect(fs.existsSync(join(world.root, 'ran'))).toBe(false);

  await admin.call('sessions.create', { worktree: true });
  expect(world.sh('cat "$ROOT/ran"').split('\n')).toEqual(expect.arrayContaining(['setup', 'post-checkout']));
});

test('events need read, suggestions their capability, and notices theirs', async () => {
  const world = new World();
  world.addShellAgent();
  const gateway = await serve(world);
  const everything = { caps: ['task-suggestions', 'call-notices'] };
  const [unscoped, plain, caller, bystander] = await Promise.all(
    [{ ...everything, scopes: [] }, {}, everything, everything].map((changes) => gateway.bare(changes)),
  );
  const { key } = (await plain.request('sessions.create', { worktree: true })).payload;
  for (const sender of [plain, caller])
    await sender.request('sessions.send', { key, message: 'echo hi', wait: true });
  await plain.request('taskSuggestions.create', {
    title: 't',
    prompt: 'p',
    tldr: 'w',
    cwd: world.repo,
    sessionKey: key,
  });
  const heardBy = async (bare) => {
    // An answer comes after every earlier event.
    await bare.request('worktrees.list');
    return ['chat', 'task.suggestion', 'call.notice'].filter((event) => bare.heard(event).length > 0);
  };
  expect(await heardBy(unscoped)).toEqual([]);
  expect(await heardBy(plain)).toEqual(['chat']);
  expect(await heardBy(bystander)).toEqual(['chat', 'task.suggestion']);
  expect(await heardBy(caller)).toEqual(['chat', 'task.suggestion', 'call.notice']);
});
