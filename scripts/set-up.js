// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work in a fresh clone.
import { execFileSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
// Stdout may be about to carry a command's JSON.
const run = (program, ...args) => execFileSync(program, args, { stdio: ['ignore', 2, 2] });

// As npm's `prepare` step it may be inside an install already, and must always build.
const isPrepare = process.env.npm_lifecycle_event === 'prepare';
const installedAt = changedAt('node_modules/.package-lock.json');

if (isPrepare ? !changedAt('node_modules/esbuild') : installedAt < changedAt('package-lock.json')) {
  // nodegit's own install script would compile for many minutes.
  // npm's only warnings are that two packages for tests name a newer Node than they need.
  const quietly = ['--loglevel=error', '--no-audit', '--no-fund'];
  run('npm', 'ci', '--ignore-scripts', '--include=dev', '--global=false', '--dry-run=false', ...quietly);
  run(process.execPath, 'scripts/install-nodegit.js');
}

const sources = ['source', 'scripts'].flatMap((folder) =>
  readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
);
const inputs = [...sources, 'package.json', 'package-lock.json'];
if (isPrepare || inputs.some((path) => changedAt(path) > changedAt('dist/cli.js')))
  await import('./build.js');
