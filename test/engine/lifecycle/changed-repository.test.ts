import { expect, test } from 'vitest';
import { testWithGit } from '../../support/needs.ts';
import { roundTrip, worktreeWith } from '../snapshots/round-trip.ts';

const migrate = (format) => `git refs migrate --ref-format=${format}`;
const SEEN = `git status -sb; git reflog --date=raw; git rev-parse ORIG_HEAD REBASE_HEAD refs/worktree/mark`;

for (const [from, to] of [
  ['files', 'reftable'],
  ['reftable', 'files'],
]) {
  testWithGit('2.48')(`a paused rebase goes on after refs are migrated from ${from} to ${to}`, async () => {
    const { world, id, path } = await worktreeWith({
      source: from === 'files' ? '' : migrate(from),
      work: 'diverge; git update-ref refs/worktree/mark HEAD; ! git rebase side',
    });
    const before = world.sh(SEEN, path);
    await world.call('worktrees.remove', { id });
    world.sh(migrate(to));
    await world.call('worktrees.restore', { id });
    expect(world.sh(SEEN, path)).toBe(before);
    world.sh('echo both >a.txt; git add a.txt; git rebase --continue; git refs verify', path);
    expect(world.sh('git log -2 --format=%s openclaw/task')).toBe('mine\nmore');
    await roundTrip({ world, id, path });
  });
}

test.each([
  ['git branch -m openclaw/task better', 'has been renamed to better'],
  ['git branch -D openclaw/task', 'has been deleted'],
])('a restore says what became of a kept branch: %s', async (change, told) => {
  const { world, id, path } = await worktreeWith({ work: 'commit b.txt work' });
  await world.call('worktrees.remove', { id, automatic: true });
  world.sh(change);
  await world.call('worktrees.restore', { id });
  expect(world.notices.join('\n')).toContain(told);
  expect(world.sh('git log -1 --format=%s openclaw/task', path)).toBe('work');
});

test('a branch that was renamed in the worktree is not called kept, and the restore names the new one', async () => {
  const { world, id } = await worktreeWith({ work: 'commit b.txt work; git branch -m better' });
  const removal = await world.call('worktrees.remove', { id, automatic: true, details: true });
  expect(removal.keptBranch).toBeUndefined();
  await world.call('worktrees.restore', { id });
  expect(world.notices.join('\n')).toContain('HEAD is on the branch better');
});

test('after a new clone, a restore names the cause and where the kept files are', async () => {
  const { world, id } = await worktreeWith({ work: 'echo mine >.env' });
  await world.call('worktrees.remove', { id });
  world.sh('git clone -q --no-local "$REPO" new; rm -rf "$REPO"; mv new "$REPO"', world.root);
  const { message } = await world.call('worktrees.restore', { id }).catch((error) => error);
  expect(message).toContain('cloned again');
  expect(world.sh('cat .env', /are in (.*)\.$/.exec(message)?.[1])).toBe('mine');
});
