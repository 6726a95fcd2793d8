// Takes the built command through a task, a gateway and the UI on the Node given, twice: the second time on stored code.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import pty from '@lydell/node-pty';

const [node = process.execPath] = process.argv.slice(2);
const cli = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'coppice-node-')));
const options = { cwd: home, env: { PATH: process.env.PATH, HOME: home, TERM: 'xterm-256color' } };
const run = (program, ...args) =>
  execFileSync(program, args, { ...options, encoding: 'utf8', stdio: 'pipe' });
const coppice = (...args) => JSON.parse(run(node, cli, '--json', ...args));

try {
  run('git', 'config', '--global', 'user.name', 'check');
  run('git', 'config', '--global', 'user.email', 'check@example.invalid');
  run('git', 'init', 'repo');
  run('git', '-C', 'repo', 'commit', '--allow-empty', '-m', 'first');
  for (const name of ['first-use', 'second-use']) await useFor(name);
  console.log(`The build works on Node ${run(node, '--version').trim()}.`);
} finally {
  fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}

async function useFor(name) {
  const { path } = coppice('create', 'repo', '--name', name);
  fs.writeFileSync(join(path, name), 'work');
  coppice('remove', name);
  coppice('restore', name);
  const { url } = coppice('gateway', '--detach', '--port', '0');
  try {
    assert.equal(coppice('show', name, '--gateway', url).status.state, 'dirty');
    assert.equal(await quitUiOnSeeing(name), 0);
  } finally {
    coppice('gateway', 'stop');
  }
  coppice('merge', name, '--commit', 'Add work');
  assert.equal(fs.readFileSync(join(home, 'repo', name), 'utf8'), 'work');
  assert.equal(coppice('run', '--repo', 'repo', '--embedded', '--', 'true').exit, 'success');
}

/** Gives the UI's exit code. */
function quitUiOnSeeing(text) {
  const ui = pty.spawn(node, [cli], { ...options, cols: 120, rows: 30 });
  const hang = setTimeout(() => ui.kill('SIGKILL'), 120_000);
  let screen = '';
  ui.onData((data) => {
    if (!screen.includes(text) && (screen + data).includes(text)) ui.write('q');
    screen += data;
  });
  return new Promise((resolve) =>
    ui.onExit(({ exitCode, signal }) => {
      clearTimeout(hang);
      resolve(screen.includes(text) && !signal ? exitCode : screen);
    }),
  );
}
