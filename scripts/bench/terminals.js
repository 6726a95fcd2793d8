import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ms, paired, pairRow, percentile, time, usageOf } from './measure.js';
import { openScreen } from './screen.js';
import { CLI } from './site.js';

const KEYS = 300;
const FLOOD_BYTES = 50e6;
const AGENTS = 20;
const IDLE_SECONDS = 15;
const SHELL = ['env', 'PS1=ready> ', 'sh'];

/** Both sides run the same shell, on a terminal that takes output as fast as it comes. */
export async function* terminals(site) {
  site.generate(100);
  fs.mkdirSync(join(site.state, 'agents/main'), { recursive: true, mode: 0o700 });
  fs.writeFileSync(
    join(site.state, 'agents/main/agent.toml'),
    `[agent]\ncommand = ["sh"]\ninteractive = ${JSON.stringify(SHELL)}\n`,
  );
  const tmux = ['-S', join(site.root, 'tmux'), '-f', '/dev/null'];
  site.run('tmux', ...tmux, 'new-session', '-d', ...SHELL);
  try {
    start(site, 0);
    const attach = (...flags) => attached(site, process.execPath, [CLI, 'attach', 'task-0', ...flags]);
    const theirs = await attached(site, 'tmux', [...tmux, 'attach']);
    const { url, pid } = JSON.parse(site.coppice('gateway', 'status'));
    const ways = { '': [], ', through the gateway': ['--gateway', url] };
    for (const [way, flags] of Object.entries(ways)) {
      const ours = await attach(...flags);
      yield await echo(`Key to echo${way}, 95th percentile`, ours, theirs);
      yield await flood(site, `Printing 50 MB${way}`, ours, theirs);
      ours.press('yes\r');
      await sleep(1000);
      const took = await time(() => Promise.all([ours.shows(/Detached/), ours.press('\x11')]));
      yield [`ctrl-q during a flood${way}`, ms(took), '', '', '200 ms'];
      await ours.close();
      const again = await attached(site, process.execPath, [CLI, 'attach', 'task-0'], /y/);
      await Promise.all([again.shows(/ready> /), again.press('\x03')]);
      await again.close();
    }
    await theirs.close();
    yield* idle(site, pid);
  } finally {
    site.run('tmux', ...tmux, 'kill-server');
    site.coppice('gateway', 'stop');
  }
}

const start = (site, n) => site.coppice('new', '--name', `task-${n}`, '--detach');

async function attached(site, program, args, prompt = /ready>/) {
  const screen = openScreen(site, program, args);
  await screen.shows(prompt);
  return screen;
}

async function echo(work, ours, theirs) {
  const press = async (screen) => {
    await sleep(5);
    // Each key is rubbed out again, so that every one is an echo and never a new line.
    const took = await time(() => Promise.all([screen.shows(/@/), screen.press('@')]));
    screen.press('\x7f');
    return took;
  };
  const pairs = await paired(
    KEYS,
    () => press(ours),
    () => press(theirs),
  );
  const [a, b] = ['ours', 'baseline'].map((side) =>
    percentile(
      pairs.map((pair) => pair[side]),
      0.95,
    ),
  );
  return [work, `${a.toFixed(1)} ms`, `${b.toFixed(1)} ms`, '', '5 ms more'];
}

async function flood(site, work, ours, theirs) {
  const file = join(site.root, 'flood');
  const line = (n) =>
    `\x1b[32m${n}\x1b[0m compiled src/module-${n % 97}/file-${n}.ts with no errors or warnings\n`;
  const block = Array.from({ length: 10_000 }, (_, n) => line(n)).join('');
  fs.writeFileSync(file, Buffer.alloc(FLOOD_BYTES, block));
  const print = (screen, round) =>
    time(() => {
      screen.press(`clear; cat ${file}; echo; echo printed-$((${round}+100))\r`);
      return screen.shows(new RegExp(`printed-${round + 100}`));
    });
  return pairRow(
    work,
    await paired(
      2,
      (round) => print(ours, round),
      (round) => print(theirs, round),
    ),
    2,
  );
}

async function* idle(site, gatewayPid) {
  for (let n = 1; n < AGENTS; n++) start(site, n);
  const ui = openScreen(site, process.execPath, [CLI]);
  await ui.shows(/task-19/);
  await sleep(10_000);
  const folder = join(site.state, 'terminals');
  const holders = fs
    .readdirSync(folder)
    .filter((name) => /^[\da-f]+\.json$/.test(name))
    .map((name) => JSON.parse(fs.readFileSync(join(folder, name), 'utf8')))
    .toSorted((a, b) => a.startedAt - b.startedAt)
    .map(({ pid }) => pid);
  const cpuMs = () => [ui.pid, gatewayPid, ...holders].reduce((sum, pid) => sum + usageOf(pid).cpuMs, 0);
  const before = cpuMs();
  await sleep(IDLE_SECONDS * 1000);
  const share = (cpuMs() - before) / (IDLE_SECONDS * 10);
  await ui.close();
  yield [`${AGENTS} idle agents, their gateway and the UI`, `${share.toFixed(1)}% of a core`, '', '', '3%'];
  const [flooded, ...others] = holders.map((pid) => usageOf(pid).megabytes);
  yield [
    'Memory for each terminal',
    `${Math.max(...others)} MB; ${flooded} MB after the floods`,
    '',
    '',
    '70 MB',
  ];
}
