import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { flushDisk, machineCpuDuring, pairRow, time } from './measure.js';
import { CLI } from './site.js';

const TRACKED = 20_000;
const PACKAGES = 300;
const FILES_EACH = 100;
const ROUNDS = 3;
const AT_ONCE = 5;

/** From nothing to a worktree whose tests can run, beside `git worktree add` and `npm ci` from a warm cache. */
export async function* ready(site) {
  const run = (cwd, program, ...args) => promisify(execFile)(program, args, { cwd, env: site.env });
  site.generate(TRACKED);
  await installPackages(site, run);
  site.coppice('init');
  site.git('add', '-A');
  site.git('commit', '-qm', 'packages');
  site.coppice('warm');
  const spare = join(site.state, 'spares', fs.readdirSync(join(site.state, 'spares'))[0]);
  const disk = `${Math.round(Number.parseInt(site.run('du', '-sk', spare), 10) / 1024)} MiB`;

  let made = 0;
  const add = async () => {
    const path = join(site.root, `plain-${made++}`);
    await run(site.repo, 'git', 'worktree', 'add', '-q', path);
    return path;
  };
  const plain = async () => {
    const path = await add();
    await run(path, 'npm', 'ci', '--offline');
    return path;
  };
  const create = async () =>
    JSON.parse((await run(site.repo, process.execPath, CLI, 'create', '--json')).stdout).path;
  const five = (one) => () => Promise.all(Array.from({ length: AT_ONCE }, one));
  const timed = async (work, { hasPackages = true, afterwards } = {}) => {
    const paths = [];
    flushDisk();
    const took = await time(async () => paths.push(await work()));
    await afterwards?.();
    for (const path of hasPackages ? paths.flat() : []) await run(path, process.execPath, 'test.js');
    return took;
  };
  const withRefill = async (work, background) => {
    const refilled = async () => {
      while (!fs.existsSync(join(spare, 'ready'))) await sleep(20);
      await site.trashEmptied();
    };
    const took = await timed(work, {
      afterwards: async () => background.push(await machineCpuDuring(refilled)),
    });
    // The refill still holds its lock for a moment.
    await sleep(200);
    return took;
  };

  // Each round times the baseline once, and compares both kinds of create with it.
  const [warm, cold, background] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    const ours = await withRefill(create, background);
    const baseline = await timed(plain);
    warm.push({ ours, baseline });
    site.coppice('warm', '--off');
    await site.trashEmptied();
    cold.push({ ours: await timed(create), baseline });
    site.coppice('warm');
  }
  yield pairRow(`\`create\` until the tests can run, with a spare of ${disk}`, warm, 0.05, background);
  yield pairRow('The same, with no spare', cold, 0.8);

  const afterFive = [];
  const atOnce = { ours: await withRefill(five(create), afterFive), baseline: await timed(five(plain)) };
  yield pairRow('Five at once, with one spare', [atOnce], 0.7, afterFive);

  site.coppice('warm');
  const client = await (await site.startGateway()).connect();
  const call = async () => (await client.call('worktrees.create', { repoRoot: site.repo })).path;
  const [calls, afterCall] = [[], []];
  // The first call only loads the gateway's code.
  await withRefill(call, []);
  for (let round = 0; round < ROUNDS; round++)
    calls.push({
      ours: await withRefill(call, afterCall),
      baseline: await timed(add, { hasPackages: false }),
    });
  yield pairRow(
    '`create` through a gateway, with a spare, beside `git worktree add` alone',
    calls,
    0.05,
    afterCall,
  );
}

/** Real npm installs generated packages from a server on loopback, which leaves them in its cache. */
async function installPackages(site, run) {
  const folder = join(site.root, 'packages');
  const names = Array.from({ length: PACKAGES }, (_, n) => `package-${n}`);
  for (const name of names) {
    const write = (path, text) => fs.writeFileSync(join(folder, name, path), text);
    for (let part = 0; part < 10; part++)
      fs.mkdirSync(join(folder, name, `lib/${part}`), { recursive: true });
    write('package.json', JSON.stringify({ name, version: '1.0.0', main: 'lib/1/1.js' }));
    for (let n = 1; n < FILES_EACH; n++)
      write(`lib/${n % 10}/${n}.js`, `exports.value = '${name} ${n}';\n`.repeat(60));
    site.run('tar', '-czf', join(folder, `${name}.tgz`), '-C', folder, name);
  }
  const server = createServer((request, response) =>
    response.end(fs.readFileSync(join(folder, request.url))),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const dependencies = Object.fromEntries(names.map((name) => [name, `${url}/${name}.tgz`]));
  const manifest = { name: 'bench', scripts: { test: 'node test.js' }, dependencies };
  fs.writeFileSync(join(site.repo, 'package.json'), JSON.stringify(manifest));
  fs.writeFileSync(
    join(site.repo, 'test.js'),
    "Object.keys(require('./package.json').dependencies).forEach((name) => require(name));\n",
  );
  fs.writeFileSync(
    join(site.root, '.npmrc'),
    `registry=${url}\naudit=false\nfund=false\nupdate-notifier=false\n`,
  );
  await run(site.repo, 'npm', 'install').finally(() => server.close());
}
