import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { worktreeWith } from '../snapshots/round-trip.ts';

const MIB = 1024 * 1024;

test("a known tool's ignored output is dropped, and the size of what stays is told", async () => {
  const { world, id, path } = await worktreeWith({
    source: `printf '.next\\n.turbo\\ndist\\n' >>.git/info/exclude`,
    work: `mkdir -p .next src/.turbo .nuxt dist; touch .next/x src/.turbo/x .nuxt/not-ignored
      head -c ${2 * MIB} /dev/zero >dist/app; head -c ${MIB} /dev/zero >untracked`,
  });
  const { dropped, keptBytes } = await world.call('worktrees.remove', { id, details: true });
  expect(dropped.sort()).toEqual(['.next', 'src/.turbo']);
  expect(keptBytes / MIB).toBeCloseTo(3, 1);
  expect(world.notices.join('\n')).toContain('keeps 3.0 MiB on disk for 30 days (dist: 2.0 MiB)');
  await world.call('worktrees.restore', { id });
  expect(world.sh('ls -d .n*/* dist/*', path)).toBe('.nuxt/not-ignored\ndist/app');
});

test('a program that still works in the folder is named, in an automatic removal too', async () => {
  const { world, id, path } = await worktreeWith({});
  const child = spawn('sleep', ['600'], { cwd: path });
  world.defer(() => child.kill());
  await once(child, 'spawn');
  const { programs } = await world.call('worktrees.remove', { id, automatic: true, details: true });
  expect(programs).toEqual([{ pid: child.pid, name: 'sleep' }]);
  expect(world.notices.join('\n')).toMatch(new RegExp(`warning: .*sleep \\(process ${child.pid}\\)`));
});

test('work done while the teardown script runs stops a removal that was decided before it', async () => {
  const { world, id, path } = await worktreeWith({});
  world.addScript('teardown', 'echo meanwhile >new');
  await expect(world.call('worktrees.remove', { id, ifLossless: true })).rejects.toMatchObject({
    code: 'not-lossless',
    message: expect.stringContaining('(new)'),
  });
  world.sh('rm new', path);
  const { snapshotRef } = await world.call('worktrees.remove', { id });
  expect(world.sh(`git show ${snapshotRef}:new`)).toBe('meanwhile');
});

const RECLONE = 'rm -rf "$REPO"; git clone -q "$ROOT/origin.git" "$REPO"';
const WITH_ORIGIN = 'git clone -q --bare . "$ROOT/origin.git"';

test.each([
  ['cloned again', RECLONE],
  ['is not at', 'rm -rf "$REPO"'],
])('the files are kept when the repository %s', async (cause, change) => {
  const { world, id, path } = await worktreeWith({
    source: `${WITH_ORIGIN}; commit b.txt local`,
    work: 'echo precious | tee new >.env',
  });
  world.sh(change, world.root);
  const refusal = await world.call('worktrees.remove', { id });
  expect(refusal).toEqual({ removed: false, snapshotError: expect.stringContaining(cause) });
  const removal = await world.call('worktrees.remove', { id, force: true, details: true });
  expect(removal.keptBranch).toBeUndefined();
  expect(world.sh('cat new .env b.txt', removal.rescuedTo)).toBe('precious\nprecious\nlocal');
  expect([fs.existsSync(path), await world.records()]).toEqual([false, []]);
});

test('a new clone that has the base takes the snapshot, and no lost branch is called kept', async () => {
  const { world, id, path } = await worktreeWith({ source: WITH_ORIGIN, work: 'commit b.txt mine' });
  world.sh(RECLONE, world.root);
  expect((await world.call('worktrees.remove', { id, details: true })).keptBranch).toBeUndefined();
  expect(world.notices.join('\n')).toContain('has no branch openclaw/task any more');
  await world.call('worktrees.restore', { id });
  expect(world.sh('git status -s; cat b.txt', path)).toBe('M b.txt\nmine');
});
