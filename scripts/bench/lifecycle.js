import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { flushDisk, machineCpuDuring, paired, pairRow, time } from './measure.js';

const FILES = 20_000;
const ROUNDS = 5;
const TMPFS = 0x01021994;
const WORK = { edited: 20, installed: 10_000 };

function onQuietDisk(work) {
  flushDisk();
  return time(work);
}

const plainPath = (site, name) => join(site.root, name);
const plainAdd = (site, name) =>
  onQuietDisk(() => site.git('worktree', 'add', '-q', '-b', name, plainPath(site, name)));

export async function* lifecycle(site) {
  site.generate(FILES);
  const paths = [];
  const create = (n) => onQuietDisk(() => paths.push(site.create(`task-${n}`).path));
  yield pairRow(
    '`create`, 20,000 files',
    await paired(ROUNDS, create, (n) => plainAdd(site, `plain-${n}`)),
    0.9,
  );

  const background = [];
  const remove = async (n) => {
    site.work(paths[n], WORK);
    const took = await onQuietDisk(() => site.coppice('remove', `task-${n}`));
    background.push(await machineCpuDuring(() => site.trashEmptied()));
    return took;
  };
  const plainRemove = (n) => {
    site.work(plainPath(site, `plain-${n}`), WORK);
    return onQuietDisk(() => site.git('worktree', 'remove', '--force', plainPath(site, `plain-${n}`)));
  };
  const target = fs.statfsSync(site.root).type === TMPFS ? 1.3 : 0.8;
  yield pairRow('`remove`, with its snapshot', await paired(ROUNDS, remove, plainRemove), target, background);

  const restore = (n) => onQuietDisk(() => site.coppice('restore', `task-${n}`));
  yield pairRow('`restore`', await paired(ROUNDS, restore, (n) => plainAdd(site, `again-${n}`)), 1.1);
}

export async function* warm(site) {
  site.generate(FILES);
  site.coppice('warm');
  const [fingerprint] = fs.readdirSync(join(site.state, 'spares'));
  const refilled = async () => {
    while (!fs.existsSync(join(site.state, 'spares', fingerprint, 'ready'))) await sleep(20);
    await sleep(100);
  };
  const measure = async (work, label, target, create) => {
    const background = [];
    const ours = async (n) => {
      const took = await onQuietDisk(() => create(`${label}-${n}`));
      background.push(await machineCpuDuring(refilled));
      return took;
    };
    return pairRow(
      work,
      await paired(ROUNDS, ours, (n) => plainAdd(site, `plain-${label}-${n}`)),
      target,
      background,
    );
  };
  yield measure('`create` after `warm`', 'command', 0.25, (name) => site.create(name));
  const client = await (await site.startGateway()).connect();
  yield measure('The same, by a call to a gateway', 'gateway', 0.1, (name) =>
    client.call('worktrees.create', { repoRoot: site.repo, name }),
  );
  // The agent's first act is to leave a mark, by which the clock is stopped.
  fs.mkdirSync(join(site.state, 'agents/main'), { recursive: true });
  const agent = `[agent]\ncommand = ["sh", "-c", ": >${site.root}/started"]\n`;
  fs.writeFileSync(join(site.state, 'agents/main/agent.toml'), agent);
  yield measure("From `new` to the agent's process, with a spare and a gateway", 'new', 0.5, async (name) => {
    fs.rmSync(join(site.root, 'started'), { force: true });
    site.coppice('new', name, '--headless', '--detach');
    while (!fs.existsSync(join(site.root, 'started'))) await sleep(2);
  });
}
