import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { flushDisk, paired, pairRow, time } from './measure.js';

const FILES = 20_000;
const CHANGED = 20;
const ROUNDS = 9;
const TURNS = 100;

/** A turn's checkpoints are taken by a process that is already running, so these go through a gateway. */
export async function* checkpoints(site) {
  site.generate(FILES);
  const { id, path } = site.create('task');
  const client = await (await site.startGateway()).connect();
  const files = site.git('ls-files', 'src').trim().split('\n');
  const checkpoint = async () => {
    const turn = await client.call('worktrees.checkpoint', { id });
    if (turn.files.length !== CHANGED) throw new Error(`The checkpoint found ${turn.files.length} files.`);
  };
  let turns = 0;
  /** Adds a line to files that no earlier turn has touched, each in another folder. Returns their size. */
  const work = () => {
    turns++;
    let bytes = 0;
    for (let n = 0; n < CHANGED; n++) {
      const file = join(path, files[((turns * CHANGED + n) * 53) % FILES]);
      fs.appendFileSync(file, `// turn ${turns}\n`);
      bytes += fs.statSync(file).size;
    }
    return bytes;
  };
  const status = () => site.git('-C', path, 'status', '--porcelain');
  const commit = () => site.git('-C', path, 'commit', '-qam', 'Work');

  // Git reads every file that is of the same second as its index, which would slow the baseline.
  await sleep(1100);
  status();
  let workedIn;
  const afterWork = (measured) => (round) => {
    if (workedIn !== round) work();
    workedIn = round;
    flushDisk();
    return time(measured);
  };
  const pairs = await paired(ROUNDS, afterWork(checkpoint), afterWork(status));
  yield pairRow('A checkpoint of 20,000 files, 20 changed, beside `git status`', pairs, 3);

  commit();
  work();
  await checkpoint();
  const before = packedBytes(site, id);
  let changed = 0;
  for (let turn = 0; turn < TURNS; turn++) {
    changed += work();
    await checkpoint();
  }
  const grown = packedBytes(site, id) - before;
  const kib = (bytes) => `${Math.round(bytes / 1024)} KiB`;
  yield [
    'Disk after 100 such turns, once packed',
    kib(grown),
    `${kib(changed)} of changed files`,
    `${(grown / changed).toFixed(2)}×`,
    '2×',
  ];
}

/** Git's objects after `git gc`, and all that the state folder holds of the worktree's checkpoints. */
function packedBytes(site, id) {
  site.git('gc', '-q', '--prune=now');
  return [join(site.repo, '.git/objects'), join(site.state, 'checkpoints', id)]
    .flatMap((folder) => fs.readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .reduce((sum, file) => sum + (fs.statSync(file).isFile() ? fs.statSync(file).size : 0), 0);
}
