import { expect, test } from 'vitest';
import { refusal } from '../../support/colleague.ts';
import { committed } from '../../support/committed.ts';
import { World } from '../../support/world.ts';

const MOVE_ON = 'git commit -q --allow-empty -m moved';

test('a rebase keeps authors and messages, drops what the target has, and can be followed by more', async () => {
  const world = new World();
  const { id, path } = await committed(world, 'task', 'echo 1 >x');
  world.sh(`${MOVE_ON}; git cherry-pick openclaw/task`);
  world.sh('echo 2 >x; git commit -qam Two -m Why --author "Ada <ada@example.invalid>"', path);
  const merge = () => world.call('worktrees.merge', { id, rebase: true, keep: true });
  await merge();
  expect((await merge()).outcome).toBe('nothing-to-merge');
  world.sh('echo 3 >x; git commit -qam Three', path);
  await merge();
  expect(world.sh('git log --format="%an %s %b" | xargs; cat x')).toBe(
    'Tester Three Ada Two Why Tester task Tester moved Tester first\n3',
  );
  await world.call('worktrees.undo', { id });
  expect(world.sh('cat x')).toBe('2');
});

test('a rebase is refused if it would lose what a merge commit holds', async () => {
  const world = new World();
  const { id, path } = await committed(world, 'task', 'echo x >x');
  world.sh(MOVE_ON);
  world.sh('git merge -q --no-commit main; echo only here >y; git add y; git commit -qm merge', path);
  expect((await refusal(world.call('worktrees.merge', { id, rebase: true }))).text).toMatch(
    /would lose.*--squash/,
  );
});

test('a message is used as it is, even where a fast-forward would do; else the commits give one', async () => {
  const world = new World();
  const [one, two] = [await committed(world, 'one', 'touch 1'), await committed(world, 'wip', 'touch 2')];
  await world.call('worktrees.merge', { id: one.id, message: '-n "$(x)"\n\n# body' });
  expect(world.sh('git log -1 --merges --format=%B')).toBe('-n "$(x)"\n\n# body');
  world.sh('touch 3; git add 3; git commit -qm "Add three"', two.path);
  await world.call('worktrees.merge', { id: two.id, squash: true });
  expect(world.sh('git log -1 --format=%s')).toBe('Add three');
});
