// Gives nodegit its native part: from this machine's cache, else prebuilt, else with --compile from source.
// Coppice works without it, so only --compile fails when it cannot be had.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const compile = process.argv.includes('--compile');
const root = fileURLToPath(new URL('../node_modules/nodegit', import.meta.url));
const require = createRequire(join(root, 'package.json'));
const succeeds = (program, args, options) =>
  spawnSync(program, args, { cwd: root, stdio: 'ignore', ...options }).status === 0;
const loads = () => succeeds(process.execPath, ['-e', 'require("./")']);

function install() {
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'coppice');
  const platform = `node-v${process.versions.modules}-${process.platform}-${process.arch}`;
  const archive = join(cache, `nodegit-v${require('./package.json').version}-${platform}.tar.gz`);
  mkdirSync(join(root, 'build'), { recursive: true });
  if (succeeds('tar', ['-C', 'build', '-xzf', archive]) && loads()) return true;

  const installer = require.resolve('@mapbox/node-pre-gyp/bin/node-pre-gyp');
  if (
    succeeds(process.execPath, [installer, 'install', '--fallback-to-build=false'], { timeout: 60_000 }) &&
    loads()
  )
    return true;
  if (!compile) return false;

  console.error('Compiling nodegit, once for this machine. It takes 5 to 10 minutes.');
  const options = { cwd: join(root, '../..'), env: { JOBS: 'max', ...process.env }, stdio: 'inherit' };
  if (!succeeds('npm', ['rebuild', 'nodegit'], options) || !loads()) return false;
  mkdirSync(cache, { recursive: true });
  if (succeeds('tar', ['-C', 'build', '-czf', `${archive}.part`, 'Release/nodegit.node']))
    renameSync(`${archive}.part`, archive);
  return true;
}

if ((!existsSync(root) || !(loads() || install())) && compile) {
  console.error('nodegit could not be installed, so the git program does its work.');
  process.exitCode = 1;
}
