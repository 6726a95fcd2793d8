import fs from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Writable } from 'node:stream';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import xterm from '@xterm/headless';
import { expect } from 'vitest';
import { attachTerminal } from '../../source/api/viewer/attach.ts';
import { openTerminal } from '../../source/engine/sessions/terminals/open.ts';
import { Git } from '../../source/git/git.ts';
import { Journal } from '../../source/store/journal.ts';
import { layoutOf } from '../../source/store/layout.ts';
import { Registry } from '../../source/store/registry.ts';
import { CLI } from './world.ts';

/** Runs a bash script in a terminal of the worktree "task", which it makes if need be. */
export async function hold(world, script, { name = 'shell', ...opening } = {}) {
  const { id } = (await world.records())[0] ?? (await world.create());
  const layout = layoutOf(world.state);
  const registry = new Registry(layout);
  const worktree = registry.get('worktrees', id);
  const context = {
    layout,
    registry,
    journal: new Journal(layout),
    host: world.host,
    git: Git.using(world.env, {}),
  };
  const command = { program: 'bash', args: ['-c', script], cwd: worktree.path, env: world.env };
  const size = { cols: 80, rows: 24 };
  const terminal = await openTerminal(context, { owner: id, name, worktree, command, size, ...opening });
  const target = { id: 'task', terminal: name };
  const screen = (parts = {}) => world.call('terminals.screen', { ...target, ...parts });
  const shows = (text) => expect.poll(async () => (await screen()).lines.join('\n')).toMatch(text);
  return { ...terminal, path: worktree.path, target, screen, shows };
}

export function newEmulator(size) {
  const emulator = new xterm.Terminal({ ...size, scrollback: 5000, allowProposedApi: true });
  emulator.loadAddon(new Unicode11Addon());
  emulator.unicode.activeVersion = '11';
  return emulator;
}

/** A person's terminal in this process. It answers queries as a real one does. */
export class Seat {
  raw = '';
  emulator;
  stdin = new PassThrough();
  stdout;
  /** Takes no more output until it settles. */
  stall = Promise.resolve();

  constructor({ cols = 80, rows = 24, background = 'rgb:1111/2222/3333' } = {}) {
    this.emulator = newEmulator({ cols, rows });
    this.emulator.onData((answer) => this.press(answer));
    this.emulator.parser.registerOscHandler(11, () => this.press(`\x1b]11;${background}\x07`));
    const write = (text, _encoding, done) => {
      this.raw += text;
      this.emulator.write(text, () => this.stall.then(() => done()));
    };
    this.stdout = Object.assign(new Writable({ decodeStrings: false, write }), { columns: cols, rows });
  }

  attach(client, target, options = {}) {
    return attachTerminal(client, target, { stdin: this.stdin, stdout: this.stdout, ...options });
  }

  press(keys) {
    return this.stdin.write(keys);
  }

  resize(cols, rows) {
    this.emulator.resize(cols, rows);
    Object.assign(this.stdout, { columns: cols, rows }).emit('resize');
  }

  /** With the scrollback. */
  get text() {
    const { active } = this.emulator.buffer;
    return Array.from({ length: active.length }, (_, row) =>
      active.getLine(row).translateToString(true),
    ).join('\n');
  }

  sees(text) {
    return expect.poll(() => this.text).toMatch(text);
  }
}

/** All that a person or a program could tell about an emulator's screen. */
export function lookOf({ buffer: { active }, rows, cols, modes }) {
  const cellAt = (row, col) => {
    const cell = active.getLine(active.baseY + row).getCell(col);
    const ink = [cell.getFgColor(), cell.isBold(), cell.isItalic(), cell.isUnderline(), cell.isInverse()];
    const isBlank = cell.getChars().trim() === '';
    const paper = cell.isBgDefault() ? '' : `<${cell.getBgColor()}>`;
    return isBlank
      ? `${paper} `
      : `${paper}${cell.getChars()}${ink.join() === '-1,0,0,0,0' ? '' : `{${ink.map((n, at) => (at ? +!!n : n))}}`}`;
  };
  const lines = Array.from({ length: rows }, (_, row) =>
    Array.from({ length: cols }, (_, col) => cellAt(row, col))
      .join('')
      .trimEnd(),
  );
  return { lines, screen: active.type, cursor: [active.cursorX, active.cursorY], modes: { ...modes } };
}

/** Makes a `Terminal` answer queries, and measure characters as current ones do. */
export function answering(terminal) {
  terminal.emulator.loadAddon(new Unicode11Addon());
  terminal.emulator.unicode.activeVersion = '11';
  terminal.emulator.onData((answer) => terminal.press(answer));
  return terminal;
}

/** For a `Terminal`: runs a script inside a tmux of its own, which ends with its one client. */
export function inTmux(world, script) {
  const folder = fs.mkdtempSync(join(world.root, 'tmux-'));
  world.write(join(folder, 'script'), `coppice() { "${process.execPath}" "${CLI}" "$@"; }\n${script}\n`);
  world.write(join(folder, 'conf'), 'set -g status off\nset -s escape-time 10\nset -s exit-unattached on\n');
  return `cd "${folder}"; tmux -u -S socket -f conf new-session 'sh script'`;
}
