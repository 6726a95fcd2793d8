import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readText } from '../../../source/system/files.ts';
import { isAlive } from '../../../source/system/process-tree.ts';
import { addLiveAgent, startLive } from '../../support/live.ts';
import { Terminal } from '../../support/terminal.ts';
import { CLI, PROJECT, World } from '../../support/world.ts';
import { commit, test as testWithSandbox } from '../agents/sandbox/sandboxed.ts';
import { attend } from '../agents/scripted.ts';

const UNTIL_GO = 'until [ -e "$ROOT/go" ]; do sleep 0.05; done';

function liveWorld(more = '') {
  const world = new World();
  addLiveAgent(world, more);
  return world;
}

/** Returns a reader of what `notify.command` and the desktop have been told. */
function listen(world) {
  for (const name of ['notify-send', 'osascript'])
    world.write(join(world.root, 'bin', name), '#!/bin/sh\necho "$*" >>"$ROOT/desktop"\n', 0o755);
  world.env.PATH = `${world.root}/bin:${world.env.PATH}`;
  world.configure(`[notify]\ncommand = ["sh", "-c", 'cat >>"$ROOT/told"']`);
  const lines = (name) => readText(join(world.root, name))?.trim().split('\n') ?? [];
  return { told: () => lines('told').map((line) => JSON.parse(line)), desktop: () => lines('desktop') };
}

test('a prompt is queued while a dialog is open, and a person is told of each thing once, with no gateway', async () => {
  const world = liveWorld();
  const { told, desktop } = listen(world);
  const task = await startLive(world, 'ask');
  expect(await task.wait()).toMatchObject({
    state: 'waiting',
    reason: 'Delete?',
    mode: 'terminal',
    isOpen: true,
  });
  expect((await world.cli(['status', '--short'])).stdout).toBe('1 waiting\n');
  await expect(world.call('sessions.answer', { key: 'task', optionId: 'allow' })).rejects.toThrow(
    'its own terminal',
  );
  await expect(world.call('worktrees.remove', { id: 'task' })).rejects.toThrow('is waiting for you');
  const write = world
    .service()
    .invoke('sessions.send', { key: 'task', message: 'true' }, { scopes: ['operator.write'] });
  await expect(write).rejects.toThrow('operator.admin');

  const queued = task.send('echo last words; exit 4');
  await expect.poll(() => world.notices.join()).toContain('Queued');
  await task.press('no\r');
  expect(await queued).toMatchObject({ exit: 'error', reason: 'main exited with code 4' });
  expect(readText(`${task.path}/answer`)).toBe('no\n');
  expect(await task.wait()).toMatchObject({ state: 'failed', unseen: true, turns: 2 });
  await task.shows('last words');
  expect((await world.cli(['session', 'log', 'task'])).stdout).toMatch(
    /\[user\]\nask\n[\s\S]*\[agent\]\nDelete[\s\S]*last words\n\[system\]\nmain exited/,
  );
  await expect
    .poll(() =>
      told()
        .map(({ event }) => event)
        .sort(),
    )
    .toEqual(['failed', 'finished', 'waiting']);
  expect(told()[0]).toMatchObject({ key: task.key, name: 'task' });
  await expect.poll(desktop).toContainEqual(expect.stringContaining('task needs you'));
  expect(await world.call('sessions.status')).toEqual({ running: 0, waiting: 0, unseen: 1 });
  expect(world.sh('git worktree list --porcelain')).not.toContain('locked');
});

test('a headless turn is told of too, and an open UI hears in place of the desktop', async () => {
  const world = liveWorld();
  const { told, desktop } = listen(world);
  attend(world);
  const heard = [];
  world.client.subscribe(({ event, payload }) => event === 'sessions.attention' && heard.push(payload.event));
  const { key } = await world.call('sessions.create', { cwd: world.repo, worktree: true });
  await world.call('sessions.send', { key, message: 'echo seen by its sender', wait: true });
  await world.call('sessions.send', { key, message: 'exit 1' });
  await expect.poll(() => [heard, told().map(({ event }) => event)]).toEqual([['failed'], ['failed']]);
  expect(desktop()).toEqual([]);
});

test('only a merge that removes closes the idle agent and the shell, and says so', async () => {
  const world = liveWorld();
  const task = await startLive(world, `${commit('x')}; ${UNTIL_GO}`);
  await task.open('shell');
  const open = async () => (await world.call('terminals.list')).terminals.filter(({ isOpen }) => isOpen);
  const merge = (more = {}) => world.call('worktrees.merge', { id: 'task', ...more });
  await expect(merge()).rejects.toThrow('is at work');
  expect(world.sh('git worktree list --porcelain')).toContain('locked openclaw pid=');
  world.sh('touch "$ROOT/go"');
  await task.wait();
  expect((await merge({ dryRun: true })).outcome).toBe('would-merge');
  expect((await merge({ keep: true })).outcome).toBe('merged');
  await task.send(commit('y'));
  world.sh('echo other >y.txt; git add -A; git commit -qm other');
  expect((await merge()).outcome).toBe('conflicts');
  expect(await open()).toHaveLength(2);

  world.sh('git reset -q --hard HEAD^');
  expect(await merge()).toMatchObject({ outcome: 'merged', removed: true });
  expect(world.notices).toContain('info: Closed the idle agent and the terminal "shell" in "task".');
  expect(await open()).toEqual([]);
});

test('cleanup counts from the last turn, spares a shell, and what it closed can be opened again', async () => {
  const world = liveWorld();
  const task = await startLive(world, 'touch work');
  await task.wait();
  await task.open('shell');
  world.daysLater = 8;
  expect((await world.call('worktrees.gc', { details: true })).spared).toMatchObject([
    { why: expect.stringContaining('"shell"') },
  ]);
  await world.call('terminals.close', { id: 'task', terminal: 'shell' });
  world.daysLater = 16;
  expect((await world.call('worktrees.gc')).removed).toHaveLength(1);
  await task.open();
  expect(await task.send('test -e work || exit 1')).toMatchObject({ exit: 'success' });
});

test('a session goes from a terminal to headless turns and back, and survives the loss of its holder', async () => {
  const world = liveWorld();
  world.env.SECRET = 'tulip';
  const task = await startLive(world, 'echo $$ $SECRET >"$ROOT/seen"; sleep 600');
  await expect.poll(() => readText(`${world.root}/seen`)).toContain('tulip');
  expect(world.sh('grep -rl tulip . || true', world.state)).toBe('');
  const queued = task.send('touch never').catch((error) => error);
  await expect
    .poll(async () => JSON.stringify(await world.call('sessions.transcript', { key: 'task' })))
    .toContain('Queued');
  expect(await task.stop()).toMatchObject({ stopped: true });
  expect(await queued).toMatchObject({ code: 'interrupted' });
  expect(isAlive(Number.parseInt(readText(`${world.root}/seen`), 10))).toBe(false);
  expect((await task.row()).state).toBe('stopped');

  await world.call('sessions.send', { key: 'task', message: `test -t 1 && exit 1; ${UNTIL_GO}` });
  await expect.poll(task.row).toMatchObject({ mode: 'headless', state: 'running' });
  await expect(task.open()).rejects.toThrow('headless turn');
  world.sh('touch "$ROOT/go"');
  expect((await task.wait()).state).toBe('idle');

  await task.open();
  await world.call('sessions.send', { key: 'task', message: 'echo at-$((1+1)); sleep 600' });
  await task.shows('at-2');
  process.kill((await world.call('terminals.list')).terminals[0].pid, 'SIGKILL');
  expect(await task.wait()).toMatchObject({ state: 'interrupted', unseen: true, mode: 'terminal' });
  expect(fs.existsSync(`${task.path}/never`)).toBe(false);
});

test('an agent with no interactive command starts headless, and a missing one leaves nothing', async () => {
  const world = new World();
  world.addAgent('main', '[agent]\ncommand = ["sh"]\ninteractive = ["no-such-program"]');
  await expect(startLive(world, 'true')).rejects.toThrow('"no-such-program"');
  expect(await world.records()).toEqual([]);
  world.addShellAgent();
  const task = await startLive(world, 'true');
  expect([task.mode, (await task.wait()).state]).toEqual(['headless', 'idle']);
  expect((await task.open()).terminal).toBe('shell');
});

test('new attaches, looking counts as seeing, and a shell may remove its own worktree', async () => {
  const world = liveWorld();
  const coppice = `"${process.execPath}" "${CLI}"`;
  const terminal = new Terminal(
    world,
    `${coppice} new --name task 'echo hello-$((1+1))'; ${coppice} attach task --terminal shell`,
    { env: { PS1: 'ready> ' } },
  );
  await terminal.sees('hello-2');
  expect(await world.call('sessions.wait', { key: 'task' })).toMatchObject({ state: 'idle' });
  await expect.poll(() => world.call('sessions.status')).toMatchObject({ unseen: 0 });
  terminal.press('\x11');
  await terminal.sees('ready>');
  terminal.press(`${coppice} remove task; echo "ended-$?"\r`);
  await terminal.sees('ended-0');
  expect((await world.records())[0].removedAt).toBeGreaterThan(0);
});

testWithSandbox(
  'a sandboxed live agent is confined, suggests tasks, and its commits arrive turn by turn',
  async () => {
    const world = liveWorld('[container]\nsandbox = "bubblewrap"');
    attend(world);
    const task = await startLive(world, `touch "$REPO/escaped"; ${commit('one')}`);
    await task.wait();
    const log = () => world.sh(`git log --format=%s ${task.branch}`).split('\n');
    expect([log(), fs.existsSync(`${world.repo}/escaped`)]).toEqual([['one', 'first'], false]);
    await task.send(
      `${commit('two')}; echo 'spawn Tidy' | "${process.execPath}" "${PROJECT}/fixtures/agents/exec-agent.js"`,
    );
    expect(log()).toEqual(['two', 'one', 'first']);
    expect((await world.call('taskSuggestions.list')).suggestions, await task.screen()).toMatchObject([
      { title: 'Tidy' },
    ]);

    await world.call('sessions.send', {
      key: 'task',
      message: `${commit('three')}; echo at-$((1+2)); sleep 600`,
    });
    await task.shows('at-3');
    await task.stop();
    expect([
      log()[0],
      world.sh('git status --porcelain', task.path),
      fs.readdirSync(`${world.state}/sandboxes`),
    ]).toEqual(['three', '', []]);
  },
);
