import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { signalProcess } from '../../source/system/process.ts';
import { isAlive } from '../../source/system/process-tree.ts';
import { PLATFORMS, simulate } from '../support/macos.ts';
import { testWith } from '../support/needs.ts';
import { World } from '../support/world.ts';

const test = testWith('lsof');

/** Leaves two children in sessions of their own, with no parent. One has no environment either. */
const DETACH = `perl -MPOSIX -e 'for my $bare (0, 1) {
  if (my $pid = fork) { print "$pid\\n"; next }
  setsid; %ENV = () if $bare; open STDOUT, ">/dev/null"; open STDERR, ">/dev/null"; exec "/bin/sleep", 600;
}' </dev/null >"$ROOT/pids.new"
for pid in $(cat "$ROOT/pids.new"); do until ps -o comm= -p $pid | grep -q sleep; do sleep 0.02; done; done
mv "$ROOT/pids.new" "$ROOT/pids"`;

/** Returns a function that counts those of them that are alive. */
async function detached(world) {
  const file = join(world.root, 'pids');
  await expect.poll(() => fs.existsSync(file)).toBe(true);
  const pids = fs.readFileSync(file, 'utf8').trim().split('\n').map(Number);
  world.defer(() => pids.filter(isAlive).map((pid) => signalProcess(pid, 'SIGKILL')));
  return () => pids.filter(isAlive).length;
}

describe.each(PLATFORMS)('on %s', (platform) => {
  const newWorld = () => {
    const world = new World();
    simulate(world, platform);
    return world;
  };

  test("a turn's detached children end with it", async () => {
    const world = newWorld();
    world.addShellAgent();
    expect((await world.cli(['--embedded', 'run', DETACH])).code).toBe(0);
    expect((await detached(world))()).toBe(0);
  });

  test("a setup script's daemons live as long as their worktree, and no other", async () => {
    const world = newWorld();
    const other = await world.create('other');
    world.addScript('setup', DETACH);
    const { id } = await world.create();
    const alive = await detached(world);
    await world.call('worktrees.remove', { id: other.id });
    expect(alive()).toBe(2);
    await world.call('worktrees.remove', { id });
    expect(alive()).toBe(0);
  });

  test.each(['turn', 'setup script'])('after kill -9 in a %s, the next command ends them', async (owner) => {
    const world = newWorld();
    const script = `${DETACH}\nexec sleep 600`;
    if (owner === 'turn') world.addShellAgent();
    else world.addScript('setup', script);
    const { child, finished } = world.start([
      '--embedded',
      ...(owner === 'turn' ? ['run', script] : ['create']),
    ]);
    const alive = await detached(world);
    await world.records();
    expect(alive()).toBe(2);
    child.kill('SIGKILL');
    await finished;
    await world.records();
    expect(alive()).toBe(0);
    expect(fs.readdirSync(join(world.state, 'processes'))).toEqual([]);
  });
});
