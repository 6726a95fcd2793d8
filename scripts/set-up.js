// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work in a fresh clone.
import { execFileSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
// Stdout may be about to carry a command's JSON.
const run = (program, ...args) => execFileSync(program, args, { stdio: ['ignore', 2, 2] });

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  // nodegit's own install script would compile for many minutes.
  run('npm', 'ci', '--ignore-scripts', '--include=dev');
  run(process.execPath, 'scripts/install-nodegit.js');
}

const sources = ['source', 'scripts'].flatMap((folder) =>
  readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
);
const inputs = [...sources, 'package.json', 'package-lock.json'];
if (inputs.some((path) => changedAt(path) > changedAt('dist/cli.js'))) await import('./build.js');
