import fs from 'node:fs';
import { join } from 'node:path';
import { busyWorktrees, multiplyRecords } from './listing.js';
import { flushDisk, ms, time } from './measure.js';
import { CLI, Site } from './site.js';

// A process inherits its parent's maxRSS, but not this figure.
const REPORT_MEMORY = String.raw`const fs = require('fs');
process.on('exit', () =>
  fs.writeFileSync(process.env.HOME + '/peak', /VmHWM:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1]));`;

/** Each command once at the usual size and once at ten times it. The smaller run is the baseline. */
export async function* scale() {
  const [usual, large] = [await measureAt(1), await measureAt(10)];
  for (const [work, { took, megabytes }] of Object.entries(large)) {
    const small = usual[work];
    const ratios = `${(took / small.took).toFixed(1)}×; ${(megabytes / small.megabytes).toFixed(1)}×`;
    yield [work, `${ms(took)}; ${megabytes} MB`, `${ms(small.took)}; ${small.megabytes} MB`, ratios, '10×'];
  }
}

async function measureAt(factor) {
  const results = {};
  const [files, worktrees] = [new Site(), new Site()];
  const measure = async (site, work, ...args) => {
    const preload = join(site.root, 'peak.cjs');
    fs.writeFileSync(preload, REPORT_MEMORY);
    await site.trashEmptied();
    flushDisk();
    const took = await time(() => site.run(process.execPath, '--require', preload, CLI, ...args, '--json'));
    results[work] = {
      took,
      megabytes: Math.round((fs.readFileSync(join(site.root, 'peak'), 'utf8') * 1024) / 1e6),
    };
  };
  try {
    files.generate(20_000 * factor);
    await measure(files, '`create`, 200,000 files', 'create', '--name', 'task');
    files.work(files.create('task').path, { edited: 20 * factor, installed: 10_000 * factor });
    await measure(files, '`remove`', 'remove', 'task');
    await measure(files, '`restore`', 'restore', 'task');
    worktrees.generate(1500);
    await busyWorktrees(worktrees, 20 * factor);
    await measure(worktrees, '`list --status`, 200 worktrees', 'list', '--status');
    multiplyRecords(worktrees, 1000 * factor);
    await measure(worktrees, '`list --json`, 10,000 records', 'list');
  } finally {
    await files.close();
    await worktrees.close();
  }
  return results;
}
