import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { spawn } from '@lydell/node-pty';
import { bareNode, busyWorktrees } from './listing.js';
import { ms, paired, pairRow, percentile, time, usageOf } from './measure.js';
import { CLI } from './site.js';

const IDLE_SECONDS = 45;

export async function* ui(site) {
  site.generate(1500);
  await busyWorktrees(site, 50);
  const firstFrame = async () => {
    let screen;
    const took = await time(async () => {
      screen = open(site);
      await screen.shows(/task-49/);
    });
    await screen.close();
    return took;
  };
  yield pairRow("The UI's first frame with rows", await paired(15, firstFrame, () => bareNode(site)), 6);

  const idle = open(site);
  const before = await settled(idle.pid);
  await sleep(IDLE_SECONDS * 1000);
  const after = usageOf(idle.pid);
  await idle.close();
  const share = (after.cpuMs - before.cpuMs) / (IDLE_SECONDS * 10);
  yield [
    'An idle UI, 50 worktrees',
    `${share.toFixed(1)}% of a core; ${after.megabytes} MB, after ${ms(before.cpuMs)} of CPU to start and forecast conflicts`,
    '',
    '',
    '2%; 200 MB',
  ];

  await addSmallWorktrees(site, 50, 1000);
  const busy = open(site);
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
    '33 ms',
  ];
}

/** The usage of a process once it has been nearly still for two seconds, or after a minute. */
async function settled(pid) {
  for (let last = 0, waits = 0; ; waits++) {
    await sleep(2000);
    const usage = usageOf(pid);
    if (usage.cpuMs - last < 100 || waits === 30) return usage;
    last = usage.cpuMs;
  }
}

async function addSmallWorktrees(site, from, to) {
  site.git('switch', '-q', '--orphan', 'small');
  fs.writeFileSync(join(site.repo, 'file'), 'small\n');
  site.run('sh', '-c', 'git add file && git commit -qm small');
  const gateway = await site.startGateway();
  const client = await gateway.connect();
  for (let n = from; n < to; n++) {
    const { path } = await client.call('worktrees.create', { repoRoot: site.repo, name: `task-${n}` });
    fs.writeFileSync(join(path, `file-${n}`), 'work\n');
  }
  await gateway.stop();
}

function open(site) {
  const terminal = spawn(process.execPath, [CLI], { cols: 160, rows: 45, cwd: site.repo, env: site.env });
  const exited = new Promise((resolve) => terminal.onExit(resolve));
  return {
    pid: terminal.pid,
    press: (keys) => terminal.write(keys),
    /** Resolves when output from now on matches. */
    shows: (pattern) =>
      new Promise((resolve, reject) => {
        let output = '';
        const deadline = setTimeout(() => reject(new Error(`The UI never showed ${pattern}.`)), 30_000);
        const listener = terminal.onData((text) => {
          output += text;
          if (!pattern.test(output)) return;
          listener.dispose();
          clearTimeout(deadline);
          resolve();
        });
      }),
    close: () => {
      terminal.kill('SIGTERM');
      return exited;
    },
  };
}
