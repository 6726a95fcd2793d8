import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { layoutOf } from '../../source/store/layout.ts';
import { createToken, revokeToken } from '../../source/store/tokens.ts';
import { serve } from '../support/gateway.ts';
import { World } from '../support/world.ts';

test('tokens made by several processes at once all work, and only their hashes are stored', async () => {
  const world = new World();
  const gateway = await serve(world);
  const scopes = ['read', 'write', 'admin', 'operator.read'];
  const made = await Promise.all(
    scopes.map(async (scope) => (await world.json(['token', 'create', '--scope', scope])).json),
  );
  expect(made.map(({ scope }) => scope)).toEqual([
    'operator.read',
    'operator.write',
    'operator.admin',
    'operator.read',
  ]);
  const { tokens } = (await world.json(['token', 'list'])).json;
  for (const { id, token, scope } of made) {
    expect(tokens).toContainEqual({ id, scope, createdAt: expect.any(Number) });
    expect(world.sh(`grep -rlF ${token} "$COPPICE_STATE_DIR" || true`)).toBe('');
    expect((await gateway.reference({ token })).hello.auth.scopes.at(-1)).toBe(scope);
  }
  for (const file of ['tokens.json', 'gateway.token'])
    expect(fs.statSync(join(world.state, file)).mode & 0o777).toBe(0o600);
});

test("revoking ends that token's connections, and no others", async () => {
  const world = new World();
  const gateway = await serve(world);
  const { id, token } = await createToken(layoutOf(world.state), 'operator.read', 1);
  const idle = await gateway.bare({ auth: { token } });
  const other = await gateway.client({ token: await gateway.tokenFor('operator.read') });
  expect((await world.json(['token', 'revoke', id])).json).toEqual({ id, revoked: true });
  expect(await idle.closed).toEqual({ code: 1008, reason: 'unauthorized: the token has been revoked' });
  await expect(gateway.client({ token })).rejects.toMatchObject({ code: 'forbidden' });
  expect(await other.call('worktrees.list', {})).toEqual({ worktrees: [] });
});

test('the first request after a revocation is not run', async () => {
  const world = new World();
  const gateway = await serve(world);
  const { id, token } = await createToken(layoutOf(world.state), 'operator.admin', 1);
  const client = await gateway.client({ token });
  await revokeToken(layoutOf(world.state), id);
  await expect(client.call('worktrees.create', { repoRoot: world.repo })).rejects.toThrow('revoked');
  expect(await world.records()).toEqual([]);
});

test.each(['{"tokens": [', '{"version": 1, "tokens": 3}', '{"version": 99}'])(
  'tokens.json holding %s is left alone, and admits only the admin token',
  async (content) => {
    const world = new World();
    const gateway = await serve(world);
    const token = await gateway.tokenFor('operator.read');
    world.write(join(world.state, 'tokens.json'), content);
    await expect(gateway.client({ token })).rejects.toThrow('tokens.json');
    await expect(gateway.tokenFor('operator.read')).rejects.toThrow('tokens.json');
    expect(fs.readFileSync(join(world.state, 'tokens.json'), 'utf8')).toBe(content);
    expect((await gateway.client()).connection.connected).toBe(true);
  },
);

test.each([
  ['token create', 2, /needs --scope/],
  ['token create --scope root', 2, /--scope must be one of/],
  ['token revoke tok_0', 1, /no token "tok_0"/],
])('coppice %s is refused', async (line, code, why) => {
  const result = await new World().json(line.split(' '));
  expect(result).toMatchObject({ code, json: { error: { message: expect.stringMatching(why) } } });
});
