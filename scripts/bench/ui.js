import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { bareNode, busyWorktrees } from './listing.js';
import { ms, paired, pairRow, percentile, time, usageOf } from './measure.js';
import { openUi } from './ui-terminal.js';

const IDLE_SECONDS = 45;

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
    6,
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

  await addSmallWorktrees(site, gateway, 50, 1000);
  const busy = openUi(site);
  await busy.shows(/task-999/);
  await sleep(2000);
  const delays = [];
  // Each step down brings a row into view whose status must be read.
  for (let n = 998; n > 698; n--) {
    const shown = busy.shows(new RegExp(`❯[^\\n]{0,40}task-${n}\\b`));
    delays.push(await time(() => Promise.all([shown, busy.press('j')])));
    await sleep(50);
  }
  await busy.close();
  yield [
    'Key to frame, 1,000 rows, while status refreshes, 95th percentile',
    ms(percentile(delays, 0.95)),
    '',
    '',
    '40 ms',
  ];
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

async function addSmallWorktrees(site, gateway, from, to) {
  site.git('switch', '-q', '--orphan', 'small');
  fs.writeFileSync(join(site.repo, 'file'), 'small\n');
  site.run('sh', '-c', 'git add file && git commit -qm small');
  const client = await gateway.connect();
  for (let n = from; n < to; n++) {
    const { path } = await client.call('worktrees.create', { repoRoot: site.repo, name: `task-${n}` });
    fs.writeFileSync(join(path, `file-${n}`), 'work\n');
  }
}
