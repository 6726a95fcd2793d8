import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { isAlive } from '../../source/system/process-tree.ts';
import { serveInProcessOfItsOwn } from '../support/gateway.ts';
import { testWith } from '../support/needs.ts';
import { Terminal } from '../support/terminal.ts';
import { answering, hold, inTmux, lookOf } from '../support/terminals.ts';
import { CLI, World } from '../support/world.ts';

const ATTACH = 'coppice attach task --terminal shell';
const GREEDY = String.raw`printf '\e[?1049h\e[>1u\e[>4;2m\e[?1003;1006;2004;1h\e[?25l\e[2;9r\e[41mgreedy'; stty raw; cat -v`;

test('every way out leaves the terminal as it was, and the program running until "gateway stop"', async () => {
  const world = new World();
  world.configure('[terminal]\ndetach_key = "ctrl-]"\n');
  const gateway = await serveInProcessOfItsOwn(world);
  const held = await hold(world, GREEDY);
  const ways = [
    { leave: () => terminal.press('\x1b[93;5u'), says: /Detached.*\ncode 0/ },
    {
      leave: () => process.kill(Number(world.sh('cat "$ROOT/ui.pid"')), 'SIGTERM'),
      says: /Detached.*\ncode 0/,
    },
    {
      flags: `--gateway ${gateway.url}`,
      leave: () => gateway.child.kill('SIGKILL'),
      says: /goes on.*\ncode 1/s,
    },
    { leave: () => world.cli(['gateway', 'stop']), says: /was closed.\ncode 0/ },
  ];
  const steps = ways.map(
    ({ flags = '' }, n) =>
      `${ATTACH} ${flags}; echo code $?; [ $(stty -g) = $was ] && echo sane ${n}; read _`,
  );
  const terminal = answering(new Terminal(world, `was=$(stty -g); ${steps.join('\n')}`));
  const { modes } = lookOf(terminal.emulator);
  for (const [n, { leave, says }] of ways.entries()) {
    await terminal.sees('greedy');
    expect(lookOf(terminal.emulator)).toMatchObject({
      screen: 'alternate',
      modes: { mouseTrackingMode: 'any' },
    });
    terminal.press(`\x11\x1b[13;2u${n}`);
    await terminal.sees(`^Q^[[13;2u${n}`);
    terminal.raw = '';
    await leave();
    await terminal.sees(`sane ${n}`);
    expect(terminal.screen).toMatch(says);
    expect(lookOf(terminal.emulator)).toMatchObject({ screen: 'normal', modes });
    for (const undo of ['\x1b[<1u', '\x1b[>4m', '\x1b[?1006l', '\x1b[?25h'])
      expect(terminal.raw).toContain(undo);
    expect(isAlive(held.pid) && (await held.screen()).isOpen).toBe(n < 3);
    terminal.press('\r');
  }
  expect((await world.json(['screen', 'task'])).json).toEqual({
    lines: [expect.stringMatching(/^greedy/), ...(await held.screen()).lines.slice(1)],
    state: 'stopped',
  });
  expect((await world.cli(['attach', 'task'])).code).toBe(2);
});

test('inside one of its own terminals, attach is refused', async () => {
  const world = new World();
  const held = await hold(world, `"${process.execPath}" "${CLI}" attach task; echo code $?; cat`);
  await held.shows(/detach from it first.*code 1/s);
});

const SAMPLE = Array.from({ length: 200 }, (_, n) => `int value${n} = ${n}; /* 漢字 é */\n`).join('');
const PROGRAMS = {
  vim: {
    command: `vim -u NONE -N -n -i NONE -c 'set background=dark | syntax on | set number mouse=a ttymouse=sgr ttimeoutlen=20' sample.c`,
    steps: [
      ['\x06\x05\x05', 'value44'],
      ['\x1b[<0;12;5M\x1b[<0;12;5mi\x1b[200~pasted\rtwice\x1b[201~', /twice.*INSERT/s],
    ],
  },
  less: {
    command: 'less sample.c',
    steps: [
      [' \x1bOB', 'value45'],
      ['/value150\r', 'value170'],
    ],
  },
};

describe.each(Object.entries(PROGRAMS))('%s', (program, { command, steps }) => {
  const compare = async (wrap) => {
    const world = new World();
    const { path } = await world.create();
    fs.writeFileSync(join(path, 'sample.c'), SAMPLE);
    const held = await hold(world, command);
    await held.shows('value20');
    const scripts = [`cd "${path}"; ${command}`, `${ATTACH} --embedded`];
    const [bare, attached] = scripts.map((script) => answering(new Terminal(world, wrap(world, script))));
    const looksAlike = async (text) => {
      for (const terminal of [bare, attached]) await terminal.sees(text);
      await vi.waitFor(() => expect(lookOf(attached.emulator)).toEqual(lookOf(bare.emulator)), 10_000);
    };
    await looksAlike('value20');
    for (const [keys, text] of steps) {
      for (const terminal of [bare, attached]) terminal.press(keys);
      await looksAlike(text);
    }
    for (const terminal of [bare, attached]) terminal.resize(60, 30);
    await expect.poll(held.screen).toMatchObject({ cols: 60, rows: 30 });
    await looksAlike(/^(?:.+\n){29}/);
  };
  testWith(program)('looks the same attached as bare', () => compare((_, script) => script));
  testWith(`${program} && command -v tmux`)('and so it does inside tmux', () => compare(inTmux));
});
