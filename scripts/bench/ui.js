import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { bareNode, busyWorktrees } from './listing.js';
import { ms, paired, pairRow, percentile, time, usageOf } from './measure.js';
import { openUi } from './screen.js';

const IDLE_SECONDS = 30;
const ROWS = 1000;
const STEPS = 200;

export async function* ui(site) {
  site.generate(1500);
  await busyWorktrees(site, 50);
  const gateway = await site.startGateway();
  const firstFrame = async () => {
    let screen;
    const took = await time(async () => {
      screen = openUi(site);
      await screen.shows(/task-49/);
    });
    await screen.close();
    return took;
  };
  yield pairRow(
    "The UI's first frame with rows, with a gateway running",
    await paired(15, firstFrame, () => bareNode(site)),
    8,
  );

  const idle = openUi(site);
  const before = await settled([idle.pid, gateway.pid]);
  await sleep(IDLE_SECONDS * 1000);
  const after = usageOfAll([idle.pid, gateway.pid]);
  await idle.close();
  const share = (after.cpuMs - before.cpuMs) / (IDLE_SECONDS * 10);
  yield [
    'An idle UI and its gateway, 50 worktrees',
    `${share.toFixed(1)}% of a core; ${after.megabytes.join(' + ')} MB, after ${ms(before.cpuMs)} of CPU to start and forecast conflicts`,
    '',
    '',
    '2%; 200 MB each',
  ];
}

export async function* keys(site) {
  site.generate(5);
  const client = await (await site.startGateway()).connect();
  for (let n = 0; n < ROWS; n++) {
    const { path } = await client.call('worktrees.create', { repoRoot: site.repo, name: `task-${n}` });
    fs.writeFileSync(join(path, `file-${n}`), 'work\n');
  }
  const screen = openUi(site);
  try {
    await screen.shows(new RegExp(`task-${ROWS - 1}`));
    await sleep(2000);
    const before = usageOf(screen.pid);
    const delays = [];
    // Each step down brings a row into view whose status must be read.
    for (let step = 1; step <= STEPS; step++) {
      const shown = screen.shows(new RegExp(`❯[^\\n]{0,40}task-${ROWS - 1 - step}\\b`));
      delays.push(await time(() => Promise.all([shown, screen.press('j')])));
      await sleep(50);
    }
    const cpu = ms((usageOf(screen.pid).cpuMs - before.cpuMs) / STEPS);
    const took = `${ms(percentile(delays, 0.95))}; ${cpu} of CPU a key, with the status that it brings`;
    yield ['Key to frame, 1,000 rows, while status refreshes, 95th percentile', took, '', '', '40 ms'];
  } finally {
    await screen.close();
  }
}

/** The usage of processes once they have been nearly still for two seconds, or after a minute. */
async function settled(pids) {
  for (let last = 0, waits = 0; ; waits++) {
    await sleep(2000);
    const usage = usageOfAll(pids);
    if (usage.cpuMs - last < 100 || waits === 30) return usage;
    last = usage.cpuMs;
  }
}

function usageOfAll(pids) {
  const usages = pids.map(usageOf);
  return {
    cpuMs: usages.reduce((sum, { cpuMs }) => sum + cpuMs, 0),
    megabytes: usages.map(({ megabytes }) => megabytes),
  };
}
