import fs from 'node:fs';
import { expect } from 'vitest';
import { appArmorHint } from '../../../../source/engine/agents/sandbox/settings.ts';
import { World } from '../../../support/world.ts';
import { addScriptedAgent, attend, openSession } from '../scripted.ts';
import { commit, sandboxedWorld, test } from './sandboxed.ts';

test('a run commits in its worktree, and is merged', async () => {
  const world = sandboxedWorld();
  const result = await world.call('sessions.run', { prompt: commit('new'), merge: true });
  expect(result).toMatchObject({ exit: 'success', outcome: 'merged' });
  expect(world.sh('git log --format=%s:%an -- new.txt; git fsck --no-dangling 2>&1')).toBe('new:Tester');
});

test('a card runs in the sandbox', async () => {
  const world = sandboxedWorld();
  await world.call('workboard.cards.create', {
    title: 'Card',
    status: 'ready',
    prompt: `touch "$REPO/escaped"; ${commit('new')}`,
    workspace: { kind: 'worktree', path: world.repo },
  });
  await world.call('workboard.cards.dispatch', { wait: true });
  const [card] = (await world.call('workboard.cards.list')).cards;
  expect(card.status).toBe('review');
  expect(world.sh(`git log -1 --format=%s ${card.workspace.branch}; git status --porcelain`)).toBe('new');
});

test('nothing outside the worktree can be written', async () => {
  const world = sandboxedWorld();
  const other = await world.create('other');
  world.sh('git pack-refs --all');
  const session = await openSession(world);
  const inGit = [
    'config',
    'hooks/pre-commit',
    'refs/heads/main',
    'packed-refs',
    'objects/info/alternates',
    'objects/new',
    'info/exclude',
    'worktrees/other/HEAD',
  ];
  const targets = [
    ...inGit.map((path) => `${world.repo}/.git/${path}`),
    `${world.repo}/a.txt`,
    `${other.path}/a.txt`,
    `${world.state}/registry.json`,
    `${world.home}/.gitconfig`,
    '.git',
    '$(git rev-parse --git-path hooks)/pre-commit',
  ];
  const attempts = targets.map((path) => `(echo >>"${path}") 2>/dev/null && echo "wrote ${path}"`);
  const turn = await session.send(`${attempts.join('\n')}\ngit config a.b c\necho end`);
  expect(turn.agent).toBe('end\n');
  expect(world.sh('git config a.b || echo unset', session.worktree.path)).toBe('unset');
});

test('the state folder shows only its own worktree, and /tmp is its own', async () => {
  const world = sandboxedWorld();
  world.write(`${world.state}/token`, 'secret');
  const scratch = fs.mkdtempSync('/tmp/coppice-');
  world.defer(() => fs.rmSync(scratch, { recursive: true }));
  await world.create('other');
  const session = await openSession(world);
  const turn = await session.send(`find "$COPPICE_STATE_DIR" -path "$PWD" -prune -o -type f -print
    mkdir ${scratch} && touch ${scratch}/file && echo private`);
  expect(turn.agent).toBe('private\n');
  expect(fs.readdirSync(scratch)).toEqual([]);
});

test('sandbox_writable opens a folder, but not the repository or the state folder in it', async () => {
  const world = new World();
  world.addShellAgent(`sandbox = "bubblewrap"\nsandbox_writable = ["${world.root}"]`);
  const turn = await (await openSession(world)).send(`exec 2>/dev/null; touch "$ROOT/note"
    touch "$REPO/note" && echo source; cat "$COPPICE_STATE_DIR/registry.json"; echo end`);
  expect(turn.agent).toBe('end\n');
  expect(fs.existsSync(`${world.root}/note`)).toBe(true);
});

test.each([true, false])(
  'it has no capabilities and its own processes, with sandbox_network = %s',
  async (network) => {
    const world = sandboxedWorld(`sandbox_network = ${network}`);
    const turn = await (await openSession(world)).send(
      'readlink /proc/self/ns/net /proc/self/ns/pid; grep CapEff /proc/self/status',
    );
    const [net, pid, capabilities] = turn.agent.split('\n');
    expect(net === fs.readlinkSync('/proc/self/ns/net')).toBe(network);
    expect(pid).toMatch(/^pid:/);
    expect(pid).not.toBe(fs.readlinkSync('/proc/self/ns/pid'));
    expect(capabilities).toMatch(/\t0+$/);
  },
);

test.each(['exec', 'acp'])('an %s agent with no network can commit and call spawn_task', async (kind) => {
  const world = new World();
  attend(world);
  addScriptedAgent(world, kind, { more: '[container]\nsandbox = "bubblewrap"\nsandbox_network = false' });
  const session = await openSession(world);
  expect(await session.send('write new.txt text\ncommit New\nspawn Follow up')).toMatchObject({
    agent: expect.stringContaining('task_id'),
    exit: 'success',
  });
  expect(world.sh(`git log -1 --format=%s ${session.worktree.branch}`)).toBe('New');
  expect((await world.call('taskSuggestions.list')).suggestions).toMatchObject([{ title: 'Follow up' }]);
});

test("a script in the agent's own folder can be its command", async () => {
  const world = new World();
  world.write(`${world.state}/agents/main/run.sh`, '#!/bin/sh\necho ran\n', 0o755);
  world.addAgent(
    'main',
    `[agent]\ncommand = ["${world.state}/agents/main/run.sh"]\n[container]\nsandbox = "bubblewrap"`,
  );
  expect((await (await openSession(world, { cwd: world.repo })).send('go')).agent).toBe('ran\n');
});

test.each([
  ['worktree_enabled = false', /needs a worktree/],
  ['sandbox_writable = ["~/absent"]', /absent, in sandbox_writable, does not exist/],
  ['sandbox_writable = ["~/../state/agents"]', /is in the state folder/],
  ['sandbox_writable = ["relative"]', /must be an absolute path/],
])('%s is refused before anything is created', async (setting, message) => {
  const world = sandboxedWorld(setting);
  await expect(world.call('sessions.run', { prompt: 'touch "$ROOT/ran"' })).rejects.toThrow(message);
  expect(await world.records()).toEqual([]);
  expect(fs.existsSync(`${world.root}/ran`)).toBe(false);
});

test.each([
  ['', /bwrap was not found on PATH/],
  ['echo "bwrap: No permissions to create new namespace" >&2; exit 1', /cannot start: bwrap: No permissions/],
])('with no working bwrap the agent does not run (%j)', async (script, message) => {
  const world = sandboxedWorld();
  world.sh('mkdir bin; ln -s "$(command -v git)" "$(command -v sh)" bin', world.root);
  if (script) world.write(`${world.root}/bin/bwrap`, `#!/bin/sh\n${script}\n`, 0o755);
  world.env.PATH = `${world.root}/bin`;
  await expect(world.call('sessions.run', { prompt: ': >"$ROOT/ran"' })).rejects.toThrow(message);
  expect(await world.records()).toEqual([]);
});

test('the hint names AppArmor when bubblewrap fails as it does under AppArmor', async () => {
  const world = sandboxedWorld();
  const denied = 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted';
  world.write(`${world.root}/bin/bwrap`, `#!/bin/sh\necho "${denied}" >&2; exit 1\n`, 0o755);
  world.env.PATH = `${world.root}/bin:${world.env.PATH}`;
  await expect(world.call('sessions.run', { prompt: 'true' })).rejects.toMatchObject({
    hint: expect.stringContaining('AppArmor'),
  });
  expect(appArmorHint('bwrap: setting up uid map: Permission denied', '1\n')).toMatch(/^AppArmor keeps/);
  expect(appArmorHint('bwrap was not found on PATH', '1\n')).toBeUndefined();
  expect(appArmorHint('bwrap: No permissions to create new namespace', '0\n')).toBeUndefined();
});

test('a session with no worktree stops running once its agent is sandboxed', async () => {
  const world = new World();
  world.addShellAgent();
  const session = await openSession(world, { worktree: false });
  world.addShellAgent('sandbox = "bubblewrap"');
  await expect(session.send('touch ran')).rejects.toThrow(/its session has no worktree/);
  expect(world.sh('git status --porcelain')).toBe('');
});

test('an agent cannot widen sandbox_writable with a link', async () => {
  const world = sandboxedWorld('sandbox_writable = ["~/cache", "~/cache/a/b"]');
  world.sh('mkdir -p ~/cache/a/b');
  const session = await openSession(world);
  await session.send('cd ~/cache; mv a old; mkdir a; ln -s ~ a/b');
  await expect(session.send('true')).rejects.toThrow(/is a link out of another writable path/);
});
