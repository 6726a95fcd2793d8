import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, ms, percentile, time, usageOf } from './measure.js';
import { openUi } from './screen.js';

const ROUNDS = 20;
const WATCH_SECONDS = 20;

/** It fills its screen and scrollback, and after a prompt draws new lines twenty times a second. */
const AGENT = `
const line = (n) => console.log('\\x1b[3' + (n % 7) + 'm' + String(n).padEnd(8) + 'some words '.repeat(12) + '\\x1b[m');
for (let n = 0; n < 500; n++) line(n);
process.stdout.write('the last line\\x1b]7501;state=idle\\x1b\\\\');
process.stdin.once('data', () => setInterval(() => line(Date.now()), 50));
`;

export async function* tasks(site) {
  site.generate(50);
  const command = JSON.stringify([process.execPath, '-e', AGENT]);
  fs.mkdirSync(join(site.state, 'agents/main'), { recursive: true });
  fs.writeFileSync(
    join(site.state, 'agents/main/agent.toml'),
    `[agent]\ncommand = ["true"]\ninteractive = ${command}\n`,
  );
  const client = await (await site.startGateway()).connect();
  const where = { worktree: true, cwd: site.repo, cols: 160, rows: 45 };
  const { key } = await client.call('sessions.create', { ...where, mode: 'terminal' });
  const ui = openUi(site);
  try {
    await ui.shows(/the last line/);
    const delays = [];
    for (let round = 0; round < ROUNDS; round++) {
      await sleep(500);
      // The preview has the same words, so they count only once the UI has left its own screen.
      delays.push(await time(() => Promise.all([ui.shows(/\[\?1049l.*the last line/s), ui.press('\r')])));
      await Promise.all([ui.shows(/Snapshots/), ui.press('\x11')]);
    }
    const took = `${ms(median(delays))}; ${ms(percentile(delays, 0.95))} at the 95th percentile`;
    yield ["`Enter` on a row to the agent's whole screen", took, '', '', '100 ms'];
    yield ["The UI with an idle agent's screen on show", await watch(ui), '', '', '2%; 200 MB'];
    await client.call('terminals.type', { id: key, text: '\r' });
    yield ['The same while the agent prints 20 lines a second', await watch(ui), '', '', ''];
  } finally {
    await ui.close();
    await client.call('sessions.stop', { key });
  }
}

async function watch({ pid }) {
  await sleep(5000);
  const before = usageOf(pid);
  await sleep(WATCH_SECONDS * 1000);
  const { cpuMs, megabytes } = usageOf(pid);
  return `${((cpuMs - before.cpuMs) / (WATCH_SECONDS * 10)).toFixed(1)}% of a core; ${megabytes} MB`;
}
