import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { layoutOf } from '../../source/store/layout.ts';
import { terminalFile } from '../../source/store/terminals.ts';
import { connectTo, jsonLine, readJsonLines } from '../../source/system/local-socket.ts';
import { isAlive } from '../../source/system/process-tree.ts';
import { hold, Seat } from '../support/terminals.ts';
import { PROJECT, World } from '../support/world.ts';

const pidsIn = (path) => fs.readFileSync(path, 'utf8').trim().split(/\s+/).map(Number);
const FAMILY = `(set -m; sleep 600 & echo $! >>"$ROOT/pids"); echo $$ >>"$ROOT/pids"; echo ready; cat`;

test('a terminal locks its worktree, takes typing, and ends with all that it started', async () => {
  const world = new World();
  world.state = world.env.COPPICE_STATE_DIR = join(world.root, 'a long path '.repeat(12).trim());
  const held = await hold(world, `test -t 0 && printf 'wrong\\r\\e[31mright\\e[m 漢\\n'; ${FAMILY}`);
  await held.shows('right 漢\nready');
  const { styled, revision } = await held.screen({ styled: true });
  expect(styled[0]).toEqual([{ text: 'right', fg: 1 }, { text: ' 漢' }]);
  expect(await hold(world, 'false')).toMatchObject({ isNew: false, pid: held.pid });
  expect(fs.statSync(terminalFile(layoutOf(world.state), held, 'sock')).mode & 0o777).toBe(0o600);
  expect(world.sh('git worktree list --porcelain')).toContain(`locked openclaw pid=${held.pid}`);

  const next = held.screen({ since: revision });
  await world.call('terminals.type', { ...held.target, text: 'hello' });
  expect((await next).lines).toContain('hello');

  expect(await world.call('terminals.close', held.target)).toEqual({ closed: true });
  expect(pidsIn(join(world.root, 'pids')).filter(isAlive)).toEqual([]);
  expect(world.sh('git worktree list --porcelain')).not.toContain('locked');
  expect(await held.screen()).toMatchObject({
    isOpen: false,
    state: 'stopped',
    lines: ['right 漢', 'ready', 'hello'],
  });
});

test('a program that is missing is refused, and one that exits at once keeps its last words', async () => {
  const world = new World();
  const command = { program: 'no-such-program', args: [], env: world.env };
  await expect(hold(world, '', { command })).rejects.toMatchObject({ code: 'not-found' });
  const held = await hold(world, 'seq 9000; echo last words; exit 7');
  await expect.poll(held.screen).toMatchObject({ state: 'failed', ending: { code: 7, wasClosed: false } });
  const { lines, scrollback } = await held.screen({ scrollback: true });
  expect(lines.slice(-2)).toEqual(['9000', 'last words']);
  expect(scrollback).toHaveLength(2000);
  await expect(world.call('terminals.type', { ...held.target, text: 'x' })).rejects.toMatchObject({
    code: 'not-found',
  });
});

test('a program that waits to be continued after Ctrl-Z is continued', async () => {
  const world = new World();
  const held = await hold(world, 'stty raw; echo ready; head -c1; kill -STOP 0; echo continued; cat');
  await held.shows('ready');
  await world.call('terminals.type', { ...held.target, text: '\x1a' });
  await held.shows('continued');
});

test('the stored sample of an ended terminal opens', async () => {
  const world = new World();
  const { id } = await world.create();
  for (const kind of ['json', 'screen']) {
    const sample = fs.readFileSync(join(PROJECT, `fixtures/formats/v2/terminals/shell.${kind}`), 'utf8');
    const path = terminalFile(layoutOf(world.state), { owner: id, name: 'shell' }, kind);
    world.write(path, sample.replaceAll('{{ID}}', id));
  }
  expect(await world.call('terminals.screen', { id: 'task', styled: true, scrollback: true })).toMatchObject({
    state: 'failed',
    ending: { code: 7 },
    scrollback: ['first words'],
    styled: [[{ text: 'last words', fg: 1 }]],
  });
});

test('input for a program that never reads is refused past a limit', async () => {
  const world = new World();
  const held = await hold(world, 'stty raw -echo; echo deaf; sleep 600');
  await held.shows('deaf');
  const type = () => world.call('terminals.type', { ...held.target, text: 'x'.repeat(1 << 20) });
  for (let mebibyte = 0; mebibyte < 3; mebibyte++) await type();
  await expect(type().then(type)).rejects.toMatchObject({ code: 'limit' });
  await held.shows('deaf');
});

test('a killed holder is reported, and the next command ends its program', async () => {
  const world = new World();
  const held = await hold(world, `trap '' HUP; ${FAMILY}; sleep 600`);
  const seat = new Seat();
  const parting = seat.attach(world.client, held.target);
  await seat.sees('ready');
  process.kill(held.pid, 'SIGKILL');
  expect(await parting).toMatchObject({ reason: 'ended', ending: { wasClosed: false } });
  await expect.poll(held.screen).toMatchObject({ state: 'failed', isOpen: false });
  // A dying process lets go of its locks one by one.
  const leftByNextCommand = () => held.screen().then(() => pidsIn(join(world.root, 'pids')).filter(isAlive));
  await expect.poll(leftByNextCommand).toEqual([]);
});

test('a holder refuses another protocol, and ends when its state folder is gone', async () => {
  const world = new World();
  const held = await hold(world, FAMILY);
  await held.shows('ready');
  const socket = await connectTo(terminalFile(layoutOf(world.state), held, 'sock'));
  socket.write(jsonLine({ protocol: 99, id: 1, call: 'screen', params: {} }));
  const answer = await new Promise((resolve) => readJsonLines(socket, resolve));
  expect(answer.error).toMatchObject({
    code: 'unavailable',
    message: expect.stringContaining('another release'),
  });
  socket.destroy();

  fs.rmSync(world.state, { recursive: true });
  await expect.poll(() => [held.pid, ...pidsIn(join(world.root, 'pids'))].filter(isAlive)).toEqual([]);
  expect(fs.existsSync(world.state)).toBe(false);
});
