import { spawn } from '@lydell/node-pty';
import xterm from '@xterm/headless';
import { expect } from 'vitest';
import { signalProcess } from '../../source/system/process.ts';
import { CLI } from './world.ts';

export const KEYS = { enter: '\r', esc: '\x1b', tab: '\t', backTab: '\x1b[Z', down: '\x1b[B', ctrlC: '\x03' };

/** A shell script in a real pseudo-terminal, with an emulator to show what a person would see. */
export class Terminal {
  /** All that the script has written. */
  raw = '';
  emulator;
  #pty;

  /** In the script, `coppice` is the built command, and leaves its process id in $ROOT/ui.pid. */
  constructor(world, script = 'coppice', { cols = 80, rows = 24, env = {} } = {}) {
    const launch = `sh -c 'echo $$ >"$ROOT/ui.pid"; exec "$@"' sh "${process.execPath}" "${CLI}" "$@"`;
    this.emulator = new xterm.Terminal({ cols, rows, allowProposedApi: true });
    // `cat` keeps the terminal open: node-pty drops what is still unread when its process ends.
    this.#pty = spawn('sh', ['-c', `coppice() { ${launch}; }\n${script}\nexec cat >/dev/null`], {
      cols,
      rows,
      cwd: world.repo,
      env: { ...world.env, TERM: 'xterm-256color', SHELL: '/bin/sh', CI: 'true', ...env },
    });
    this.#pty.onData((data) => {
      this.raw += data;
      this.emulator.write(data);
    });
    let isRunning = true;
    const exited = new Promise((resolve) => this.#pty.onExit(resolve)).finally(() => {
      isRunning = false;
    });
    world.defer(() => {
      // It may have ended before its exit was reported.
      if (isRunning) signalProcess(-this.#pty.pid, 'SIGKILL');
      return exited;
    });
  }

  get screen() {
    const { active } = this.emulator.buffer;
    return linesOf(active).slice(active.baseY).join('\n');
  }

  /** The ordinary screen, with all that has scrolled off it. */
  get scrollback() {
    return linesOf(this.emulator.buffer.normal).join('\n');
  }

  get isFullScreen() {
    return this.emulator.buffer.active.type === 'alternate';
  }

  press(...keys) {
    this.#pty.write(keys.join(''));
  }

  sees(text) {
    return expect.poll(() => this.screen).toMatch(text);
  }

  resize(cols, rows) {
    this.emulator.resize(cols, rows);
    this.#pty.resize(cols, rows);
  }
}

function linesOf(buffer) {
  return Array.from({ length: buffer.length }, (_, row) => buffer.getLine(row).translateToString(true));
}
