import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { sourceStack } from '../../source/system/source-stack.ts';
import { PROJECT, World } from '../support/world.ts';

const NAME = `node-${process.version}-${process.platform}-${process.arch}.code`;

/** Says on stderr whether V8 was given stored code. */
const SPY = `const vm = require('node:vm');
vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    process.stderr.write(options.cachedData ? 'stored' : 'compiled');
  }
};`;

/** A copy of the build that has never run. */
function install() {
  const world = new World();
  const dist = join(world.root, 'dist');
  fs.mkdirSync(dist, { mode: 0o755 });
  for (const name of ['cli.js', 'main.js', 'main.js.map', 'package.json'])
    fs.copyFileSync(join(PROJECT, 'dist', name), join(dist, name));
  const run = (args = ['list', '--json'], preload = SPY) => {
    world.write(join(world.root, 'preload.cjs'), preload);
    const argv = ['-r', join(world.root, 'preload.cjs'), join(dist, 'cli.js'), ...args];
    return spawnSync(process.execPath, argv, { cwd: world.repo, env: world.env, encoding: 'utf8' });
  };
  /** Lists, which must work, and says where the code came from. */
  const list = () => {
    const { status, stdout, stderr } = run();
    expect({ status, stdout }).toEqual({ status: 0, stdout: '{"worktrees":[]}\n' });
    return stderr;
  };
  return { world, dist, file: join(dist, NAME), run, list };
}

test('the whole table of methods loads without any other bundle', () => {
  const { status, stdout } = install().run(['session', 'list', '--json']);
  expect({ status, stdout }).toEqual({ status: 0, stdout: '{"sessions":[]}\n' });
});

// One other character, which the bundler leaves in a regular expression, slows every start.
test("the command's bundle is all ASCII", () => {
  expect(fs.readFileSync(join(PROJECT, 'dist/main.js'), 'utf8').match(/\P{ASCII}+/gu)).toBeNull();
});

test('code is stored on first use, and written again only for a new use', () => {
  const { file, run, list } = install();
  expect(list()).toBe('compiled');
  const { ino, mode } = fs.statSync(file);
  expect(mode & 0o777).toBe(0o600);
  expect(list()).toBe('stored');
  expect(run(['lst']).status).toBe(2);
  expect(fs.statSync(file).ino).toBe(ino);
  expect(run(['--version']).status).toBe(0);
  expect(fs.statSync(file).ino).not.toBe(ino);
  expect(list()).toBe('stored');
});

test('a file that is damaged, from another Node or build, or open to others is replaced unused', () => {
  const { file, list } = install();
  list();
  const edit = (change) => () => fs.writeFileSync(file, change(fs.readFileSync(file, 'latin1')), 'latin1');
  const faults = {
    'cut short': edit((text) => text.slice(0, -1000)),
    'zeroed in the middle': edit((text) => text.slice(0, 50_000) + '\0'.repeat(4096) + text.slice(54_096)),
    empty: edit(() => ''),
    'another Node': edit((text) => text.replace(process.version, 'v20.0.0')),
    'another build': edit((text) => text.replace('"key":"', '"key":"0')),
    'writable by others': () => fs.chmodSync(file, 0o666),
    'a link': () => {
      fs.renameSync(file, `${file}-elsewhere`);
      fs.symlinkSync(`${file}-elsewhere`, file);
    },
  };
  for (const [name, fault] of Object.entries(faults)) {
    fault();
    expect(list(), name).toBe('compiled');
  }
  expect(list()).toBe('stored');
});

test.each([
  ['read-only', 0o555],
  ['writable by others', 0o777],
])('when the install is %s, the code is kept in the state folder', (_, mode) => {
  const { world, dist, file, list } = install();
  fs.mkdirSync(world.state, { mode: 0o700 });
  fs.chmodSync(dist, mode);
  expect([list(), list()]).toEqual(['compiled', 'stored']);
  expect([fs.existsSync(file), fs.existsSync(join(world.state, NAME))]).toEqual([false, true]);
});

test('a file that cannot be written costs nothing but time, and leaves no draft', () => {
  const { dist, file, list } = install();
  fs.mkdirSync(file);
  expect(list()).toBe('compiled');
  expect(fs.readdirSync(dist).filter((name) => name.includes('.code'))).toEqual([NAME]);
});

test('first uses at once leave one whole file', () => {
  const { world, dist, list } = install();
  world.sh(`for n in 1 2 3 4; do "${process.execPath}" "$ROOT/dist/cli.js" list --json & done; wait`);
  expect(list()).toBe('stored');
  expect(fs.readdirSync(dist).filter((name) => name.includes('.code'))).toEqual([NAME]);
});

test('a Node that engines does not allow is told which is needed', () => {
  const pretend = `Object.defineProperty(process.versions, 'node', { value: '20.2.0' });`;
  expect(install().run(['list'], pretend)).toMatchObject({
    status: 1,
    stderr: `coppice: Node ${manifest.engines.node.slice(2)} or later is needed, and this is 20.2.0.\n`,
  });
});

test("a frame in the command's bundle resolves to its source line", () => {
  const trace = `JSON.stringify = () => { process.stderr.write(new Error().stack); process.reallyExit(0); };`;
  const { stderr: stack } = install().run(['--version', '--json'], trace);
  const [, path, line] = /(source\/\S+\.ts):(\d+)/.exec(sourceStack(Object.assign(new Error(), { stack })));
  expect(fs.readFileSync(join(PROJECT, path), 'utf8').split('\n')[line - 1]).toContain('JSON.stringify');
});
