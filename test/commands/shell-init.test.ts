import { spawn } from '@lydell/node-pty';
import { describe, expect, test } from 'vitest';
import { testWith } from '../support/needs.ts';
import { CLI, World } from '../support/world.ts';

describe.each([
  ['bash', ['--norc'], 'eval "$(coppice shell-init bash)"'],
  ['zsh', ['-f'], 'eval "$(coppice shell-init zsh)"'],
  ['fish', ['--no-config'], 'coppice shell-init fish | source'],
])('%s', (shell, args, init) => {
  testWith(shell)('completes commands, flags and names, and changes folder', async () => {
    const world = new World();
    const { path } = await world.create('fix-login');
    world.write(`${world.root}/bin/coppice`, `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, 0o755);
    const env = { ...world.env, TERM: 'xterm', PATH: `${world.root}/bin:${world.env.PATH}` };
    const terminal = spawn(shell, [...args, '-i'], { cols: 200, rows: 50, cwd: world.repo, env });
    world.defer(() => terminal.kill('SIGKILL'));
    // Newer shells ask the terminal what it is, and wait for the answer.
    terminal.onData((text) => text.includes('\x1b[0c') && terminal.write('\x1b[?62c'));
    const typed = async (keys, file) => {
      terminal.write(`${keys} >"$ROOT/${file}"\r`);
      await expect.poll(() => world.sh(`cat "$ROOT/${file}" || true`)).not.toBe('');
      return world.sh(`cat "$ROOT/${file}"`);
    };
    await typed(`${init}; echo ready`, 'ready');
    expect(JSON.parse(await typed('coppice pat\tfix-l\t--js\t', 'answer')).path).toBe(path);
    expect(await typed('coppice cd nope; coppice cd fix-l\t; pwd', 'folder')).toBe(path);
  });
});

test.each([
  [['se'], ['session']],
  [
    ['session', 's'],
    ['send', 'stop'],
  ],
  [
    ['worktrees', 're'],
    ['remove', 'restore'],
  ],
  [['remove', ''], ['live']],
  [['restore', '--name', 'x', ''], ['gone']],
  [['merge', '--no'], ['--no-check']],
  [['create', '--base-ref', 'ma'], ['main']],
  [['list', '--owner', 'w'], ['workboard']],
  [['adopt', ''], [':folders']],
])('%j completes to %j', async (words, candidates) => {
  const world = new World();
  await world.create('live');
  await world.call('worktrees.remove', { id: (await world.create('gone')).id });
  expect((await world.json(['complete', '--', ...words])).json).toEqual({ candidates });
});
