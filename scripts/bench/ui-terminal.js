import { spawn } from '@lydell/node-pty';
import { CLI } from './site.js';

/** The UI in a pseudo-terminal of 160×45. */
export function openUi(site, ...args) {
  const options = { cols: 160, rows: 45, cwd: site.repo, env: site.env };
  const terminal = spawn(process.execPath, [CLI, ...args], options);
  const exited = new Promise((resolve) => terminal.onExit(resolve));
  // As a real terminal does, it answers the question about its background.
  terminal.onData((text) => text.includes('\x1b]11;?') && terminal.write('\x1b]11;rgb:00/00/00\x07'));
  return {
    pid: terminal.pid,
    press: (keys) => terminal.write(keys),
    /** Resolves when output from now on matches. */
    shows: (pattern) =>
      new Promise((resolve, reject) => {
        let output = '';
        const deadline = setTimeout(() => reject(new Error(`The UI never showed ${pattern}.`)), 30_000);
        const listener = terminal.onData((text) => {
          output += text;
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
