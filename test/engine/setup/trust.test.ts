import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { embeddedClient } from '../../../source/api/embedded.ts';
import { askingForTrust, versionsOf } from '../../../source/api/trust-prompt.ts';
import { connectGateway } from '../../../source/gateway/client.ts';
import { PROJECT, World } from '../../support/world.ts';

const ran = (world) => world.sh('touch "$ROOT/ran"; cat "$ROOT/ran"; rm "$ROOT/ran"');
const script = (world, kind, mark = kind) => world.addScript(kind, `echo ${mark} >>"$ROOT/ran"`);
const trust = async (world) =>
  world.call('scripts.trust', versionsOf(await world.call('scripts.list', { repoRoot: world.repo })));

/** A caller with a person at hand, who gives `answer`. */
function person(client, answer) {
  const shown = [];
  const call = askingForTrust(client.call.bind(client), async ({ items }) => {
    shown.push(items.map(({ name, state }) => `${name.replace(/.*worktree-/, '')} ${state}`).join(', '));
    return answer();
  });
  return { call, shown };
}
const atTerminal = (world, answer) => person(embeddedClient(world.service(), { asksTrust: true }), answer);

test('a person is shown the scripts before they first run and when one has changed, and at no other time', async () => {
  const world = new World();
  script(world, 'setup');
  script(world, 'teardown');
  const { call, shown } = atTerminal(world, () => ran(world) === '');
  const create = (name) => call('worktrees.create', { repoRoot: world.repo, name });
  await create('one');
  await create('two');
  expect(ran(world)).toBe('setup\nsetup');
  script(world, 'teardown', 'other');
  await call('worktrees.remove', { id: 'one' });
  expect([ran(world), shown]).toEqual([
    'other',
    ['setup.sh new, teardown.sh new', 'setup.sh trusted, teardown.sh changed'],
  ]);
});

test('a no goes on without them, holds where nobody can be asked, and is asked again next time', async () => {
  const world = new World();
  script(world, 'setup');
  await atTerminal(world, () => false).call('worktrees.create', { repoRoot: world.repo });
  await world.create();
  expect([ran(world), (await world.records()).length]).toEqual(['', 2]);
  expect(world.notices.join()).toContain('"coppice trust"');
  await atTerminal(world, () => true).call('worktrees.create', { repoRoot: world.repo });
  expect(ran(world)).toBe('setup');
});

test('a yes covers what was shown, and not what the script became meanwhile, through a gateway too', async () => {
  const world = new World();
  script(world, 'setup');
  const { url } = (await world.json(['gateway', '--port', '0', '--detach'])).json;
  world.defer(() => world.cli(['gateway', 'stop']));
  const token = fs.readFileSync(join(world.state, 'gateway.token'), 'utf8').trim();
  const client = await connectGateway({ url, token }, { introduction: { asksTrust: true } });
  world.defer(() => client.close());
  const { call, shown } = person(client, () => {
    if (shown.length === 1) script(world, 'setup', 'swapped');
    return shown.length === 1;
  });
  await call('worktrees.create', { repoRoot: world.repo });
  expect([ran(world), shown]).toEqual(['', ['setup.sh new', 'setup.sh changed']]);
});

test('with require_trust every act that would run one refuses first, and running unasked earns no trust', async () => {
  const world = new World();
  for (const kind of ['setup', 'check', 'teardown']) script(world, kind);
  const { path } = await world.create();
  world.sh('echo n >n', path);
  await world.call('worktrees.remove', { id: (await world.create('gone')).id });
  expect(ran(world)).toBe('setup\nsetup\nteardown');
  world.configure('[scripts]\nrequire_trust = true\n');
  for (const [method, params] of [
    ['worktrees.create', { repoRoot: world.repo }],
    ['worktrees.restore', { id: 'gone' }],
    ['worktrees.merge', { id: 'task', commit: 'n' }],
    ['worktrees.remove', { id: 'task' }],
  ])
    await expect(world.call(method, params)).rejects.toMatchObject({
      code: 'untrusted',
      message: expect.stringContaining('coppice trust'),
    });
  expect([ran(world), world.sh('git status -s', path)]).toEqual(['', '?? n']);
  await trust(world);
  expect(await world.call('worktrees.merge', { id: 'task', commit: 'n' })).toMatchObject({ removed: true });
  expect(ran(world)).toBe('setup\ncheck\nteardown\nteardown');
});

test('a repository that was in use before there was any record of trust is trusted as it stood', async () => {
  const world = new World();
  script(world, 'setup');
  await world.create('old');
  fs.rmSync(join(world.state, 'trust'), { recursive: true });
  world.configure('[scripts]\nrequire_trust = true\n');
  await world.create('new');
  expect(ran(world)).toBe('setup\nsetup');
  script(world, 'setup', 'changed');
  await expect(world.create('newer')).rejects.toThrow('coppice trust');
});

test('nothing unattended runs a script for a worktree that a token without admin made', async () => {
  const world = new World();
  world.addShellAgent();
  script(world, 'setup');
  script(world, 'teardown');
  const made = await world
    .service()
    .invoke('sessions.create', { worktree: true }, { scopes: ['operator.write'] });
  expect(JSON.parse(fs.readFileSync(join(world.state, 'registry.json'), 'utf8')).version).toBe(2);
  world.daysLater = 8;
  expect((await world.call('worktrees.gc')).removed).toEqual([made.worktree.id]);
  await world.call('sessions.send', { key: made.key, message: 'true', wait: true });
  expect([fs.existsSync(made.worktree.path), ran(world)]).toEqual([true, '']);
});

/** An admin's idle session, and a token's way to prompt. The cleanup gives what ran. */
async function withWriteToken() {
  const world = new World();
  world.addShellAgent();
  world.addScript('teardown', 'echo teardown >>"$ROOT/ran"; sh ./stop.sh');
  const { key, worktree } = await world.call('sessions.create', { worktree: true });
  const asToken = (method, params) => world.service().invoke(method, params, { scopes: ['operator.write'] });
  const cleanUp = async () => {
    world.daysLater += 8;
    expect((await world.call('worktrees.gc')).removed).toEqual([worktree.id]);
    return ran(world);
  };
  return { world, key, asToken, cleanUp };
}

test("the cleanup runs nothing that such a token's agent wrote in an admin's worktree", async () => {
  const { key, asToken, cleanUp } = await withWriteToken();
  await asToken('sessions.send', { key, message: `echo 'echo planted >>"$ROOT/ran"' >stop.sh`, wait: true });
  expect(await cleanUp()).toBe('');
});

test('nor a script that its agent wrote in the source checkout, until a person trusts it', async () => {
  const { world, key: admins, asToken, cleanUp } = await withWriteToken();
  const { key } = await asToken('sessions.create', { worktree: false });
  const plant = `echo 'echo planted >>"$ROOT/ran"' >>.openclaw/worktree-teardown.sh`;
  const remove = async () => world.call('worktrees.remove', { id: (await world.create('other')).id });
  await asToken('sessions.send', { key, message: 'true', wait: true });
  await remove();
  expect(ran(world)).toBe('teardown');
  for (const message of [plant, 'true']) await asToken('sessions.send', { key, message, wait: true });
  expect(await cleanUp()).toBe('');
  await trust(world);
  await world.call('sessions.send', { key: admins, message: 'true', wait: true });
  expect(await cleanUp()).toBe('teardown\nplanted');
});

test('dispatching asks first, since cards start where nobody can be asked', async () => {
  const world = new World();
  world.addShellAgent();
  script(world, 'setup');
  await world.call('workboard.cards.create', {
    title: 'true',
    status: 'ready',
    workspace: { kind: 'worktree', path: world.repo },
  });
  const { call, shown } = atTerminal(world, () => true);
  const { startFailures } = await call('workboard.cards.dispatch', { wait: true });
  expect([startFailures, shown, ran(world)]).toEqual([[], ['setup.sh new'], 'setup']);
});

test('a stored record opens', async () => {
  const world = new World();
  const record = JSON.parse(fs.readFileSync(join(PROJECT, 'fixtures/formats/v2/trust/record.json'), 'utf8'));
  const name = createHash('sha256').update(world.repo).digest('hex').slice(0, 32);
  world.write(join(world.state, `trust/${name}.json`), JSON.stringify({ ...record, sourceRoot: world.repo }));
  world.write(join(world.repo, '.coppice.toml'), '[commands]\ndev = "npm run dev"\nseed = "npm run seed"\n');
  const { items } = await world.call('scripts.list', { repoRoot: world.repo });
  expect(items.map(({ state }) => state)).toEqual(['trusted', 'new']);
  await world.create();
  await expect(world.call('commands.start', { id: 'task', name: 'seed' })).rejects.toThrow('is not trusted');
});
