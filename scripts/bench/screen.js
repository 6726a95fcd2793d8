import { spawn } from '@lydell/node-pty';
import { CLI } from './site.js';

/** More than a frame, and little enough to search again for each piece of a flood. */
const KEPT = 32_768;

export const openUi = (site, ...args) => openScreen(site, process.execPath, [CLI, ...args]);

/** A program in a terminal of 160×45 that takes output as fast as it comes. */
export function openScreen(site, program, args) {
  const terminal = spawn(program, args, { cols: 160, rows: 45, cwd: site.repo, env: site.env });
  const exited = new Promise((resolve) => terminal.onExit(resolve));
  // As a real terminal does, it answers the question about its background.
  terminal.onData((text) => text.includes('\x1b]11;?') && terminal.write('\x1b]11;rgb:00/00/00\x07'));
  return {
    pid: terminal.pid,
    resize: (cols, rows) => terminal.resize(cols, rows),
    press: (keys) => terminal.write(keys),
    /** Resolves when output from now on matches. */
    shows: (pattern) =>
      new Promise((resolve, reject) => {
        let output = '';
        const deadline = setTimeout(() => reject(new Error(`The screen never showed ${pattern}.`)), 30_000);
        const listener = terminal.onData((text) => {
          output = output.slice(-KEPT) + text;
          if (!pattern.test(output)) return;
          listener.dispose();
          clearTimeout(deadline);
          resolve();
        });
      }),
    close: () => {
      terminal.kill('SIGTERM');
      return exited;
    },
  };
}
