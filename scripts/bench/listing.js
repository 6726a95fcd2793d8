import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { flushDisk, paired, pairRow, time } from './measure.js';

const LOOP = `for folder in "$@"; do
  git -C "$folder" status --porcelain; git -C "$folder" diff --shortstat main; git -C "$folder" rev-list --count main..HEAD
done`;

export const bareNode = (site) => time(() => site.run(process.execPath, '-e', '0'));

export async function* list(site) {
  site.generate(50);
  for (let n = 0; n < 5; n++) site.create(`task-${n}`);
  const measure = () =>
    paired(
      41,
      () => time(() => site.coppice('list')),
      () => bareNode(site),
    );
  yield pairRow('`list --json`, 5 records', await measure(), 2.5);
  multiplyRecords(site, 1000);
  yield pairRow('`list --json`, 1,000 records', await measure(), 3);
}

export async function* status(site) {
  site.generate(1500);
  const paths = await busyWorktrees(site, 20);
  const loop = () => time(() => site.run('sh', '-c', LOOP, 'sh', ...paths));
  const nextLook = () => {
    for (const path of paths.slice(0, 4)) site.work(path, { edited: 1 });
    return time(() => site.coppice('list', '--status'));
  };
  await sleep(2000);
  const work = '`list --status`, 20 worktrees of 1,500 files, 4 of them edited since the last look';
  yield pairRow(work, await paired(21, nextLook, loop), 1);
  const firstLook = () => {
    fs.rmSync(join(site.state, 'statuses'), { recursive: true });
    return time(() => site.coppice('list', '--status'));
  };
  yield pairRow('The same, with nothing remembered', await paired(21, firstLook, loop), 1);
  await site.startGateway();
  site.coppice('list', '--status');
  yield pairRow(
    'With a gateway running, 4 edited since the last look',
    await paired(21, nextLook, loop),
    0.5,
  );
}

/** Listing reads only the registry, so the further records need no checkouts. */
export function multiplyRecords(site, count) {
  const file = join(site.state, 'registry.json');
  const registry = JSON.parse(fs.readFileSync(file, 'utf8'));
  const [first] = registry.worktrees;
  registry.worktrees = Array.from({ length: count }, (_, n) => ({
    ...first,
    id: randomUUID(),
    name: `task-${n}`,
    createdAt: first.createdAt + n,
  }));
  fs.writeFileSync(file, JSON.stringify(registry));
}

/** Each has uncommitted edits, and every other one a commit too. Returns their paths. */
export async function busyWorktrees(site, count, from = 0) {
  const paths = [];
  for (let n = from; n < count; n++) {
    const { path } = site.create(`task-${n}`);
    site.work(path, { edited: 3 });
    if (n % 2) site.git('-C', path, 'commit', '-qam', 'work');
    site.work(path, { edited: 2 });
    paths.push(path);
  }
  // Git reads again any file as new as its index, until a later look has rewritten that.
  await sleep(1100);
  for (const path of paths) site.git('-C', path, 'status');
  flushDisk();
  return paths;
}
