import fs from 'node:fs';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { COMMANDS } from '../../source/commands/catalog.ts';
import { helpOn } from '../../source/commands/help.ts';
import { parse } from '../../source/commands/parse.ts';
import { trashNameFor } from '../../source/model/names.ts';
import { testWith } from '../support/needs.ts';
import { Terminal } from '../support/terminal.ts';
import { CLI, World } from '../support/world.ts';

test('a person creates, removes and restores', async () => {
  const world = new World();
  const say = async (...args) =>
    (await world.cli(args)).stdout.replace(/\b[0-9a-f]{8}\b/g, '<id>    ').replaceAll(world.state, '~');
  expect(await say()).toBe('No worktrees yet. "coppice create" makes one.\n');
  expect(await say('--name', 'task', 'worktrees', 'create')).toMatch(
    /^Ready: task on openclaw\/task\n~\/worktrees\/\w{16}\/task\n$/,
  );
  world.sh('echo more >>a.txt', (await world.records())[0].path);
  expect(await say('list', '--status')).toBe(
    'ID        NAME  REPO     OWNER   STATE  CHANGES  ↑↓  IDLE  BRANCH\n<id>      task  my repo  manual  dirty  +1 -0        now   openclaw/task\n',
  );
  expect(await world.cli(['remove', 'task', '--if-lossless'])).toMatchObject({
    code: 3,
    stderr: 'coppice: "task" was kept: it has 1 uncommitted file (a.txt).\n',
  });
  expect(await say('remove', 'task')).toContain('Removed task.');
  expect(await say('show', 'task')).toMatch(/State +removed\n[\s\S]*Expires +in 30d\n/);
  expect(await say('restore', 'task')).toContain('Restored task');
  expect(await say('diff', 'task')).toContain('\n+more\n');
});

test('in a narrow terminal, list leaves out columns rather than wrap', async () => {
  const world = new World();
  await world.create();
  const terminal = new Terminal(world, 'coppice list; coppice list | cat', { cols: 52 });
  await terminal.sees(/^ID +NAME +REPO +STATE +IDLE +BRANCH\n.* openclaw\/task\nID +NAME +REPO +OWNER /);
});

test.each([
  [['lsit'], 'Unknown command "lsit"', 'Did you mean "list"?'],
  [['session', 'sned'], 'Unknown command "session sned"', 'Did you mean "send"?'],
  [['card'], 'needs a further word', 'add, list'],
  [['list', '--stauts'], 'Unknown option --stauts', 'Did you mean "--status"?'],
  [['list', '--force'], 'has no option --force', 'coppice list --help'],
  [['remove'], 'needs ID', 'coppice remove --help'],
  [['diff'], 'needs ID', '"." for the worktree that you are in'],
  [['exec', 'x', 'npm', '-v'], 'Unknown option -v', 'after "--"'],
  [['exec', 'x', 'npm', 'test'], 'Put a command after "--"', 'coppice exec --help'],
  [['gc', 'now'], 'did not expect "now"', 'coppice gc --help'],
  [['create', '--name'], '--name needs a value', '--help'],
  [['create', '--name', 'a', '--name', 'b'], 'more than once', '--help'],
  [['remove', 'x', '--force=no'], '--force takes no value', '--help'],
])('%j is wrong usage', (argv, message, hint) => {
  expect(() => parse(argv)).toThrow(
    expect.objectContaining({
      code: 'usage',
      message: expect.stringContaining(message),
      hint: expect.stringContaining(hint),
    }),
  );
});

test.each([
  [['run', '--merge', 'false'], { args: ['false'], flags: { merge: true } }],
  [['run', '- fix this\n- and that'], { args: ['- fix this\n- and that'] }],
  [['run', '--', 'make', '--json', '--'], { args: [], rest: ['make', '--json', '--'], flags: {} }],
  [['remove', '007'], { args: ['007'] }],
  [['remove', '1e3'], { args: ['1e3'] }],
  [['merge', 'x', '--no-check', "--commit='quoted'"], { flags: { 'no-check': true, commit: "'quoted'" } }],
  [['create', '--base-ref', '-x', '--name', '010'], { flags: { 'base-ref': '-x', name: '010' } }],
  [['create', '--name', ''], { flags: { name: '' } }],
  [
    ['card', 'add', '--after', 'a', 'Title', '--after', 'b'],
    { args: ['Title'], flags: { after: ['a', 'b'] } },
  ],
  [['session', 'send', 'key', '--', '--help'], { args: ['key', '--help'] }],
])('%j keeps its text', (argv, parsed) => {
  expect(parse(argv)).toMatchObject(parsed);
});

test('every command has help with an example, and there is a version', async () => {
  for (const { name, example } of COMMANDS.filter((command) => command.name)) {
    expect(parse([...name.split(' '), '--help'])).toEqual({ kind: 'help', topic: name });
    expect(helpOn(name)).toContain(`Example:\n  ${example}`);
  }
  expect((await new World().cli(['--version'])).stdout).toBe(`${manifest.version}\n`);
});

test('help fits 80 columns, but for examples, which are there to be copied', () => {
  const lines = COMMANDS.flatMap(({ name }) =>
    helpOn(name)
      .replace(/Example:\n.*/, '')
      .split('\n'),
  );
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
});

test('failures are JSON alone under --json, with their exit codes', async () => {
  const world = new World();
  expect(await world.json(['remove', 'nope'])).toMatchObject({
    code: 1,
    stderr: '',
    json: { ok: false, error: { code: 'not-found' } },
  });
  expect(await world.json(['list', '--owner', 'me'])).toMatchObject({
    code: 2,
    json: { ok: false, error: { code: 'usage' } },
  });
  expect(await world.json(['run'])).toMatchObject({ code: 2 });
});

test.each([
  ['[cleanup]\nidle_dayz = 3', 'unknown key "cleanup.idle_dayz"'],
  ['[cleanup]\nidle_days = "3"', 'cleanup.idle_days'],
  ['[cleanup\n', 'Invalid TOML'],
  [Buffer.from('\ufeffdefault_agent = "x"', 'utf16le'), 'UTF-16'],
])('the configuration %j is reported with its file', async (text, cause) => {
  const world = new World();
  world.configure(text);
  await expect(world.records()).rejects.toThrow(new RegExp(`${world.state}/config.toml: .*${cause}`));
});

test('a configuration saved on Windows works', async () => {
  const world = new World();
  world.configure('\ufeff\r\n[create]\r\n\r\nfirst_port = 3000\r\n');
  expect((await world.call('worktrees.show', { id: (await world.create()).id })).status.port).toBe(3000);
});

test('a missing or old git is named', async () => {
  const world = new World();
  const env = { PATH: `${world.root}/bin` };
  expect((await world.json(['create'], { env })).json.error.message).toBe('git was not found on PATH.');
  world.write(`${world.root}/bin/git`, '#!/bin/sh\necho git version 2.34.1\n', 0o755);
  expect((await world.json(['create'], { env })).json.error.message).toContain('2.34.1 is too old');
});

test("OpenClaw's state folder is refused", async () => {
  const world = new World();
  const { json } = await world.json(['list'], { env: { COPPICE_STATE_DIR: `${world.home}/.openclaw` } });
  expect([
    json.error.message.includes("OpenClaw's state folder"),
    fs.existsSync(`${world.home}/.openclaw`),
  ]).toEqual([true, false]);
});

test('a closed pipe ends the command quietly', async () => {
  const world = new World();
  world.sh('seq 200000 >big', (await world.create()).path);
  expect(world.sh(`set -o pipefail; { "${process.execPath}" "${CLI}" diff task | head -1; } 2>&1`)).toBe(
    'diff --git a/big b/big',
  );
});

testWith('/dev/full', fs.existsSync('/dev/full'))('a full stdout is reported in one line', async () => {
  const told = new World().sh(`"${process.execPath}" "${CLI}" list --json 2>&1 >/dev/full || echo $?`);
  expect(told).toMatch(/^coppice: .*no space.*\n(hint: .*\n)?1$/i);
});

test('control characters in errors and output are escaped', async () => {
  const world = new World();
  const results = await Promise.all(
    [
      ['show', '\x1b[2J\u202e'],
      ['run', '--', 'printf', '\\033[2J'],
    ].map((args) => world.cli(args)),
  );
  for (const { stdout, stderr } of results)
    expect(stdout + stderr).toSatisfy(
      (text) => text.includes('␛[2J') && !text.includes('\x1b') && !text.includes('\u202e'),
    );
});

test("log --follow prints old events, then another process's, one JSON value a line", async () => {
  const world = new World();
  const { id } = await world.create();
  const { child, output, finished } = world.start(['log', '--follow', '--json']);
  const types = () =>
    output.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line).type);
  await expect.poll(types).toEqual(['create', 'copy', 'setup']);
  await world.call('worktrees.remove', { id });
  await expect.poll(types).toEqual(['create', 'copy', 'setup', 'snapshot', 'cleanup']);
  child.kill('SIGINT');
  expect((await finished).code).toBe(0);
});

test('undo works from the folder that "remove ." has just taken away', async () => {
  const world = new World();
  const { path } = await world.create();
  const coppice = `"${process.execPath}" "${CLI}"`;
  expect(world.sh(`${coppice} remove .; ${coppice} undo`, path)).toContain('Restored task');
});

test('and from one whose deletion is still going on', async () => {
  const world = new World();
  const { id, path } = await world.create();
  await world.call('worktrees.remove', { id });
  const cwd = `${world.root}/${trashNameFor(crypto.randomUUID())}/src`;
  fs.mkdirSync(cwd, { recursive: true });
  const { stdout } = await world.cli(['undo'], { cwd, env: { PWD: `${path}/src` } });
  expect(stdout).toContain('Restored task');
});

test('from a removed worktree, a card goes to its repository and a run names the folder', async () => {
  const world = new World();
  const { path } = await world.create();
  const coppice = `"${process.execPath}" "${CLI}"`;
  const said = world.sh(
    `${coppice} remove . >/dev/null; ${coppice} card add Later; ${coppice} run -- true 2>&1 || echo "exit $?"`,
    path,
  );
  expect(said).toContain(`${path} is gone, or is not a folder.\nexit 1`);
  expect((await world.call('workboard.cards.list')).cards).toMatchObject([
    { workspace: { path: world.repo } },
  ]);
});

test('a script that was never committed is said to be missing from the worktree', async () => {
  const world = new World();
  world.write(`${world.repo}/try.sh`, '#!/bin/sh\n', 0o755);
  const { code, stdout } = await world.cli(['run', '--', './try.sh']);
  expect([code, stdout]).toEqual([1, expect.stringContaining('./try.sh is not in the worktree')]);
});
