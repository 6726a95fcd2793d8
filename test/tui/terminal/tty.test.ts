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
  expect(terminal.emulator.modes).toMatchObject({ bracketedPasteMode: false, wraparoundMode: true });
  expect(terminal.raw.lastIndexOf('\x1b[?25h')).toBeGreaterThan(terminal.raw.lastIndexOf('\x1b[?25l'));
}

test.each(['q', 'Ctrl-C', 'SIGTERM', 'SIGHUP', 'SIGINT'])(
  '%s leaves the terminal and its scrollback intact',
  async (way) => {
    const world = new World();
    const terminal = new Terminal(world, AROUND);
    await terminal.sees('No worktrees yet');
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
  await terminal.sees('No worktrees yet');
  signal(world, 'SIGUSR2');
  await expectIntact(terminal, 1);
  expect(terminal.screen).toContain('planted fault');
});

test('a shell gets the terminal, with the worktree locked, and gives it back at its new size', async () => {
  const world = new World();
  const { path } = await world.create('task');
  const terminal = new Terminal(world, 'trap : INT; coppice --embedded; echo "exit $?"', {
    env: { PS1: 'inner> ' },
  });
  await terminal.sees('task');
  terminal.press(KEYS.enter);
  await terminal.sees('inner>');
  expect(terminal.isFullScreen).toBe(false);
  expect(world.sh('git worktree list --porcelain')).toContain('locked openclaw pid=');
  terminal.press(`echo "$COPPICE_PORT" >port.txt; sh -c 'echo sl""eeping; exec sleep 600'\r`);
  await terminal.sees('sleeping');
  terminal.press(KEYS.ctrlC);
  await terminal.sees(/sleeping.*inner>/s);
  terminal.resize(130, 30);
  terminal.press('exit\r');
  await terminal.sees(/dirty.*│ .*port.txt/s);
  expect(fs.readFileSync(`${path}/port.txt`, 'utf8')).toMatch(/^\d+\n$/);
  await expect.poll(() => world.sh('git worktree list --porcelain')).not.toContain('locked');
  terminal.press('q');
  await terminal.sees('exit 0');
});

test("a shell's lock is the UI's own, and outlasts the gateway", async () => {
  const world = new World();
  await world.create('task');
  const gateway = await serve(world);
  const terminal = new Terminal(world, 'coppice', { env: { PS1: 'inner> ' } });
  await terminal.sees(/gateway.*task/s);
  terminal.press(KEYS.enter);
  await terminal.sees('inner>');
  await gateway.close();
  const refusal = `in use by process ${world.sh('cat "$ROOT/ui.pid"')}`;
  await expect(world.call('worktrees.remove', { id: 'task' })).rejects.toThrow(refusal);
  terminal.press('exit\r');
  await terminal.sees('1 Worktrees');
  await serve(world);
  await expect.poll(() => world.sh('git worktree list --porcelain')).not.toContain('locked');
});

test('the editor and the agent get it too, and Ctrl-C in them is theirs alone', async () => {
  const world = new World();
  const { path } = await world.create('task');
  const slowToLeave = "trap 'sleep 1; exit' INT; echo agent here; while sleep 0.1; do :; done";
  world.addAgent('main', `[agent]\ncommand = ["sh"]\ninteractive = ["sh", "-c", "${slowToLeave}"]\n`);
  const terminal = new Terminal(world, 'trap : INT; coppice --embedded', {
    env: { EDITOR: 'echo edited >note.txt; ls' },
  });
  await terminal.sees('task');
  terminal.press('e');
  await terminal.sees('+edited');
  expect(fs.existsSync(`${path}/note.txt`)).toBe(true);
  terminal.press('a');
  await terminal.sees('agent here');
  terminal.press(KEYS.ctrlC);
  await terminal.sees('1 Worktrees');
  expect(terminal.raw).not.toContain('Stopping');
});

test('SIGTERM during a hand-over ends the shell and unlocks the worktree', async () => {
  const world = new World();
  await world.create('task');
  const terminal = new Terminal(world, AROUND, { env: { SHELL: 'bash' } });
  await terminal.sees('task');
  terminal.press(KEYS.enter);
  await terminal.sees(/a shell in task.*[$#] /s);
  signal(world, 'SIGTERM');
  await terminal.sees('same modes');
  expect(world.sh('git worktree list --porcelain')).not.toContain('locked');
});

test('Ctrl-Z gives the terminal back to the shell until fg', async () => {
  const world = new World();
  const terminal = new Terminal(
    world,
    'set -m; coppice --embedded; echo suspended; read line; fg; echo "exit $?"',
  );
  await terminal.sees('No worktrees yet');
  terminal.press('\x1a');
  await terminal.sees('suspended');
  expect(terminal.isFullScreen).toBe(false);
  terminal.press(KEYS.enter);
  await terminal.sees('No worktrees yet');
  terminal.press('q');
  await terminal.sees('exit 0');
});

test('the layout follows the size of the window', async () => {
  const world = new World();
  await world.create('task');
  const terminal = new Terminal(world, 'coppice --embedded');
  const footerRow = () => terminal.screen.split('\n').findIndex((line) => line.includes('q quit'));
  await terminal.sees('─'.repeat(80));
  terminal.resize(160, 45);
  await terminal.sees(/IDLE +│ task/);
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
  await terminal.sees('No worktrees yet');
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
  await terminal.sees('No worktrees yet');
  terminal.press('\x1a');
  await terminal.sees(/^ended/m);
  expect(terminal.isFullScreen).toBe(false);
});
