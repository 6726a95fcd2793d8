import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readText } from '../../source/system/files.ts';
import { serve } from '../support/gateway.ts';
import { Terminal } from '../support/terminal.ts';
import { hold, lookOf, Seat } from '../support/terminals.ts';
import { World } from '../support/world.ts';

const SHELL = 'PS1="$ " exec bash --norc --noediting';

test('several viewers share a terminal through a gateway, and the last to type sets its size', async () => {
  const world = new World();
  const gateway = await serve(world);
  const { target, screen } = await hold(world, `seq 100; ${SHELL}`);
  const [wide, narrow] = [new Seat({ cols: 100, rows: 30 }), new Seat({ cols: 40, rows: 10 })];
  const [first, second] = [await gateway.client(), await gateway.client()];
  const partings = [wide.attach(first, target)];
  await wide.sees(/^1\n2\n.*\n100\n\$/ms);
  partings.push(narrow.attach(second, target));
  await expect.poll(screen).toMatchObject({ cols: 40, rows: 10 });

  wide.press(`stty size; printf '%060d|\\n' 7\r`);
  await wide.sees(/30 100\n0{59}7\|/);
  await narrow.sees(/30 100\n0{40}\n\$/);
  narrow.press('\x1b[I');
  wide.resize(90, 20);
  await expect.poll(screen).toMatchObject({ cols: 90, rows: 20 });

  const asks = String.raw`stty -icanon -echo min 0 time 3; printf '\e[c\e]11;?\a'; cat -v; stty sane; echo .`;
  wide.press(`\x15${asks}\r`);
  await wide.sees('\n^[[?1;2c^[]11;rgb:1111/2222/3333^G.\n');

  await first.close();
  await expect.poll(screen).toMatchObject({ cols: 40, rows: 10 });
  narrow.press('exit 3\r');
  expect(await partings[1]).toMatchObject({ reason: 'ended', ending: { code: 3 } });
  expect(await partings[0]).toMatchObject({ reason: 'lost' });
  expect(world.sh('git worktree list --porcelain')).not.toContain('locked');
});

test('a viewer that stalls holds up nobody, and then gets a fresh screen and not the backlog', async () => {
  const world = new World();
  const { target, shows } = await hold(world, `echo ready; read; seq 400000; echo done; cat`);
  const [stalled, quick] = [new Seat(), new Seat()];
  const partings = [stalled, quick].map((seat) => seat.attach(world.client, target));
  await stalled.sees('ready');
  let resume = () => {};
  stalled.stall = new Promise((resolve) => (resume = resolve));
  quick.press('\r');
  await shows('400000\ndone');
  await quick.sees('400000\ndone');
  resume();
  await stalled.sees(/\n399000\n.*\n400000\ndone/s);
  expect(stalled.raw.length).toBeLessThan(400_000);
  expect(lookOf(stalled.emulator)).toEqual(lookOf(quick.emulator));
  for (const seat of [stalled, quick]) seat.press('\x11');
  expect(await Promise.all(partings)).toMatchObject([{ reason: 'detached' }, { reason: 'detached' }]);
});

test('a token without operator.admin may look, at text only, and may not type', async () => {
  const world = new World();
  const gateway = await serve(world);
  const { target, shows } = await hold(
    world,
    String.raw`printf '\e]52;c;aGk=\a\e]2;title\a\e[1mplain\n'; cat`,
  );
  await shows('plain');
  const writer = await gateway.client({ token: await gateway.tokenFor('operator.write') });
  const { lines, styled } = await writer.call('terminals.screen', { ...target, styled: true });
  expect([lines, styled]).toEqual([['plain'], [[{ text: 'plain', bold: true }]]]);
  const seat = new Seat();
  await expect(seat.attach(writer, target)).rejects.toMatchObject({ code: 'forbidden' });
  expect(seat.raw).toBe('');
});

test('a terminal without the kitty protocol still gives Shift-Enter, and detaching is no failure', async () => {
  const world = new World();
  const held = await hold(world, String.raw`stty raw -echo; printf '\e[>4;0m\e[>1uready'; cat -v`);
  await held.shows('ready');
  const terminal = new Terminal(world, 'coppice attach task --terminal shell --embedded; read _');
  await expect.poll(() => terminal.raw).toContain('\x1b[>4;1m');
  terminal.press('\x1b[27;2;13~');
  await held.shows('^[[13;2u');
  terminal.press('\x11');
  await terminal.sees('Detached');
  expect(terminal.raw).toContain('\x1b[>4m');
  expect(readText(join(world.state, 'debug.log')) ?? '').not.toContain('terminals.read');
});
