import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const SAMPLES = [
  ['create', '--name', 'a'],
  ['show', 'a'],
  ['remove', 'a'],
  ['restore', 'a'],
  ['list', '--json'],
  ['list', '--status'],
  [],
];

/** Each sample run adds what it compiled to what those before it stored. One that fails only stores less. */
export function storeCompiledCode() {
  const folder = fs.mkdtempSync(join(tmpdir(), 'coppice-build-'));
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    COPPICE_STATE_DIR: join(folder, 'state'),
    TERM: 'xterm-256color',
  };
  const run = (program, ...args) => spawnSync(program, args, { cwd: folder, env, timeout: 10_000 });
  run(
    'sh',
    '-c',
    'git init && echo >file && git add file && git -c user.name=build -c user.email=build commit -m sample',
  );
  for (const args of SAMPLES) {
    run(
      process.execPath,
      '--require',
      resolve('scripts/build/sample-run.cjs'),
      resolve('dist/cli.js'),
      ...args,
    );
  }
  fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
