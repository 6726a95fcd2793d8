import fs from 'node:fs';
import { expect, test } from 'vitest';
import { serve } from '../../support/gateway.ts';
import { KEYS, Terminal } from '../../support/terminal.ts';
import { World } from '../../support/world.ts';

const AROUND =
  'seq -f "history %g" 60; before=$(stty -g); coppice --embedded; echo "exit $?"; [ "$before" = "$(stty -g)" ] && echo "same modes"';
const signal = (world, name) => process.kill(Number(world.sh('cat "$ROOT/ui.pid"')), name);

async function expectIntact(terminal, code) {
  await terminal.sees(`exit ${code}\nsame modes`);
  expect(terminal.isFullScreen).toBe(false);
  expect(terminal.scrollback.match(/history \d+/g)).toHaveLength(60);
  expect(terminal.scrollback).not.toContain('Snapshots');
  expect(terminal.emulator.modes).toMatchObject({
    bracketedPasteMode: false,
    mouseTrackingMode: 'none',
    wraparoundMode: true,
  });
  expect(terminal.raw.lastIndexOf('\x1b[?25h')).toBeGreaterThan(terminal.raw.lastIndexOf('\x1b[?25l'));
}

test.each(['q', 'Ctrl-C', 'SIGTERM', 'SIGHUP', 'SIGINT'])(
  '%s leaves the terminal and its scrollback intact',
  async (way) => {
    const world = new World();
    const terminal = new Terminal(world, AROUND);
    await terminal.sees('No tasks yet');
    expect(terminal.isFullScreen).toBe(true);
    if (way.startsWith('SIG')) signal(world, way);
    else terminal.press(way === 'q' ? 'q' : KEYS.ctrlC);
    await expectIntact(terminal, 0);
  },
);

test('so does a crash, whose message can then be read', async () => {
  const world = new World();
  world.write(
    `${world.root}/crash.cjs`,
    "process.on('SIGUSR2', () => { throw new Error('planted fault'); });",
  );
  const terminal = new Terminal(world, AROUND, {
    env: { NODE_OPTIONS: `--require ${world.root}/crash.cjs` },
  });
  await terminal.sees('No tasks yet');
  signal(world, 'SIGUSR2');
  await expectIntact(terminal, 1);
  expect(terminal.screen).toContain('planted fault');
});

/** A key for a shell that is handed the terminal itself. */
const withShellAction = (world, shell = 'sh') =>
  world.write(
    `${world.state}/config.toml`,
    `[[actions]]\nname = "sh"\nkey = "#"\ncommand = "exec ${shell}"\n`,
  );

test('an action gets the terminal and the facts, with the worktree locked, and gives it back at its new size', async () => {
  const world = new World();
  const { path } = await world.create('task');
  withShellAction(world);
  const terminal = new Terminal(world, 'trap : INT; coppice --embedded; echo "exit $?"', {
    env: { PS1: 'inner> ' },
  });
  await terminal.sees(/task.*clean/);
  terminal.press('#');
  await terminal.sees('inner>');
  expect([terminal.isFullScreen, terminal.emulator.modes.mouseTrackingMode]).toEqual([false, 'none']);
  expect(world.sh('git worktree list --porcelain')).toContain('locked openclaw pid=');
  const facts = '$COPPICE_PORT $COPPICE_NAME $COPPICE_BRANCH $COPPICE_TARGET';
  terminal.press(`echo "${facts}" >facts.txt; sh -c 'echo sl""eeping; exec sleep 600'\r`);
  await terminal.sees('sleeping');
  terminal.press(KEYS.ctrlC);
  await terminal.sees(/sleeping.*inner>/s);
  terminal.resize(130, 30);
  terminal.press('exit 7\r');
  await terminal.sees('Press enter to go back');
  terminal.press(KEYS.enter);
  await terminal.sees(/dirty.*│ .*facts.txt.*exited with code 7/s);
  expect(fs.readFileSync(`${path}/facts.txt`, 'utf8')).toMatch(/^\d+ task openclaw\/task main\n$/);
  await expect.poll(() => world.sh('git worktree list --porcelain')).not.toContain('locked');
  terminal.press('q');
  await terminal.sees('exit 0');
});

test("an editor's lock is the UI's own and outlasts the gateway, and it has no ties to the source", async () => {
  const world = new World();
  await world.create('task');
  const gateway = await serve(world);
  const env = {
    EDITOR: 'echo "venv=[$VIRTUAL_ENV] $(echo "$PATH" | grep -c .venv)"; read line; :',
    VIRTUAL_ENV: `${world.repo}/.venv`,
    PATH: `${world.repo}/.venv/bin:${world.env.PATH}`,
  };
  const terminal = new Terminal(world, 'coppice', { env });
  await terminal.sees(/gateway.*task/s);
  terminal.press('e');
  await terminal.sees('venv=[] 0');
  await gateway.close();
  const refusal = `in use by process ${world.sh('cat "$ROOT/ui.pid"')}`;
  await expect(world.call('worktrees.remove', { id: 'task' })).rejects.toThrow(refusal);
  terminal.press(KEYS.enter);
  await terminal.sees('1 Worktrees');
  await serve(world);
  await expect.poll(() => world.sh('git worktree list --porcelain')).not.toContain('locked');
});

test('SIGTERM during a hand-over ends the guest and unlocks the worktree', async () => {
  const world = new World();
  await world.create('task');
  withShellAction(world, 'bash');
  const terminal = new Terminal(world, AROUND);
  await terminal.sees(/❯ +task/);
  terminal.press('#');
  await terminal.sees(/history 60\n.*[$#] /s);
  signal(world, 'SIGTERM');
  await terminal.sees('same modes');
  expect(world.sh('git worktree list --porcelain')).not.toContain('locked');
});

test('a clash of keys stops the UI before it opens, and the mouse can be turned off', async () => {
  const world = new World();
  world.write(`${world.state}/config.toml`, '[keys]\nremove = "m"\n');
  const mend = `printf '[ui]\\nmouse = false\\n' >"$COPPICE_STATE_DIR/config.toml"`;
  const terminal = new Terminal(world, `coppice --embedded; ${mend}; coppice --embedded`);
  await terminal.sees('No tasks yet');
  expect(terminal.raw).toMatch(/config.toml: keys.remove: "m" is also the key for "merge"/);
  expect(terminal.emulator.modes.mouseTrackingMode).toBe('none');
});

test('Ctrl-Z gives the terminal back to the shell until fg', async () => {
  const world = new World();
  const terminal = new Terminal(
    world,
    'set -m; coppice --embedded; echo suspended; read line; fg; echo "exit $?"',
  );
  await terminal.sees('No tasks yet');
  terminal.press('\x1a');
  await terminal.sees('suspended');
  expect(terminal.isFullScreen).toBe(false);
  terminal.press(KEYS.enter);
  await terminal.sees('No tasks yet');
  terminal.press('q');
  await terminal.sees('exit 0');
});

test('the layout follows the size of the window', async () => {
  const world = new World();
  await world.create('task');
  const terminal = new Terminal(world, 'coppice --embedded');
  const footerRow = () => terminal.screen.split('\n').findIndex((line) => line.includes('? help'));
  await terminal.sees('─'.repeat(80));
  terminal.resize(160, 45);
  await terminal.sees(/Manual +│ task/);
  await expect.poll(footerRow).toBe(44);
  terminal.resize(40, 10);
  await terminal.sees('too small');
  terminal.resize(80, 24);
  await terminal.sees('─'.repeat(80));
  await expect.poll(footerRow).toBe(23);
});

test.each([
  ['', true],
  ['1', false],
])(
  'with NO_COLOR="%s" colour is %s, and the path is copied through the terminal',
  async (value, hasColour) => {
    const world = new World();
    const { path } = await world.create('task');
    const terminal = new Terminal(world, 'coppice --embedded', { env: { NO_COLOR: value } });
    await terminal.sees(/❯ +task/);
    terminal.press('y');
    await terminal.sees('Copied');
    expect(terminal.raw).toContain(`\x1b]52;c;${btoa(path)}\x07`);
    expect(/\[3\dm/.test(terminal.raw)).toBe(hasColour);
  },
);

test('it draws, with its styles, where CI is set', async () => {
  const terminal = new Terminal(new World(), 'coppice --embedded', { env: { CI: 'true' } });
  await terminal.sees('No tasks yet');
  expect(terminal.raw).toContain('\x1b[7m 1 Worktrees');
});

test('with --json, or into a pipe, it is a plain list', async () => {
  const world = new World();
  const terminal = new Terminal(world, 'coppice --json; coppice | cat');
  await terminal.sees(/{"worktrees":\[\]}\nNo worktrees yet/);
  expect(terminal.raw).not.toContain('\x1b[?1049h');
});

test('a suspended UI ends when its job is killed', async () => {
  const world = new World();
  const killJob =
    'kill %1; kill -CONT %1; while kill -0 $(cat "$ROOT/ui.pid") 2>/dev/null; do sleep 0.05; done';
  const terminal = new Terminal(world, `set -m; coppice --embedded; ${killJob}; echo ended`);
  await terminal.sees('No tasks yet');
  terminal.press('\x1a');
  await terminal.sees(/^ended/m);
  expect(terminal.isFullScreen).toBe(false);
});
