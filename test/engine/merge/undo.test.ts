import { expect, test } from 'vitest';
import { committed } from '../../support/committed.ts';
import { picture } from '../../support/picture.ts';
import { World } from '../../support/world.ts';

test.each([
  ['checked out', ':'],
  ['not checked out', 'git switch -qc other'],
])('a merge into a target that is %s is taken back, and the worktree restored', async (_, arrange) => {
  const world = new World();
  const { id, path } = await committed(world, 'task', 'echo x >x; git rm -q b.txt; echo key >.env');
  world.sh(`${arrange}; echo mine >>a.txt; echo s >s; git add s`);
  const look = () => [
    picture(world, world.repo).files,
    world.sh('git status --porcelain; git rev-parse main'),
    picture(world, path),
  ];
  const before = look();
  await world.call('worktrees.merge', { id, squash: true });
  expect(await world.call('worktrees.undo', { repoRoot: world.repo })).toMatchObject({
    undone: 'merge',
    into: 'main',
    worktree: { id },
  });
  expect(look()).toEqual(before);
  await expect(world.call('worktrees.undo', { id })).rejects.toThrow('neither merged nor removed');
});

test.each([
  ['a commit on top', 'git commit -q --allow-empty -m top', 'has moved since'],
  ['a push', 'git push -q origin main', 'pushed to origin/'],
  ['an edit of a merged file', 'echo mine >x', 'overwrite x'],
  [
    'an ignored file where one comes back',
    'echo b.txt >.git/info/exclude; echo mine >b.txt',
    'overwrite b.txt',
  ],
])('after %s it is refused, and nothing changes', async (_, since, cause) => {
  const world = new World();
  world.addOrigin();
  const { id } = await committed(world, 'task', 'echo x >x; git rm -q b.txt');
  await world.call('worktrees.merge', { id });
  world.sh(since);
  const before = [picture(world, world.repo), await world.records()];
  await expect(world.call('worktrees.undo', { id })).rejects.toThrow(cause);
  expect([picture(world, world.repo), await world.records()]).toEqual(before);
});

test('without an id it walks back through what a person asked for in this repository', async () => {
  const world = new World();
  world.sh('git clone -q "$REPO" "$ROOT/other"');
  const [first, second] = [await committed(world, 'first', 'touch x'), await world.create('second')];
  await world.call('worktrees.merge', { id: first.id });
  await world.call('worktrees.remove', { id: second.id });
  await world.call('sessions.run', { cwd: world.repo, command: ['true'] });
  await world.call('worktrees.remove', {
    id: (await world.create('far', { repoRoot: `${world.root}/other` })).id,
  });
  const undo = () => world.call('worktrees.undo', { repoRoot: world.repo });
  expect(await undo()).toMatchObject({ undone: 'removal', worktree: { id: second.id } });
  expect(await undo()).toMatchObject({ undone: 'merge', worktree: { id: first.id } });
  await expect(undo()).rejects.toThrow('no merge or removal to undo');
});

test('work that was undone does not come back by an automatic merge', async () => {
  const world = new World();
  const { id } = await committed(world, 'bad', 'touch bad');
  await world.call('worktrees.merge', { id });
  const script = 'touch good "$ROOT/begun"; until test -e "$ROOT/go"; do sleep 0.05; done';
  const running = world.call('sessions.run', { cwd: world.repo, command: ['sh', '-c', script], merge: true });
  await expect.poll(() => world.sh('ls "$ROOT"')).toContain('begun');
  await world.call('worktrees.undo', { id });
  world.sh('touch "$ROOT/go"');
  expect(await running).toMatchObject({
    outcome: 'kept',
    reason: expect.stringContaining('would bring back'),
  });
  expect(world.notices.join()).toContain('began on top of that merge');
});

test('repeated, it goes back through all the merges of a kept worktree', async () => {
  const world = new World();
  await world.call('worktrees.remove', { id: (await world.create('older')).id });
  const { id, path } = await world.create();
  const tips = [];
  for (const n of [1, 2, 3]) {
    tips.unshift(world.sh('git rev-parse main'));
    world.sh(`echo ${n} >>a.txt; git commit -qam ${n}`, path);
    await world.call('worktrees.merge', { id, keep: true, squash: true });
  }
  const undo = () => world.call('worktrees.undo', { repoRoot: world.repo });
  for (const tip of tips) {
    await undo();
    expect(world.sh('git rev-parse main')).toBe(tip);
  }
  expect(await undo()).toMatchObject({ undone: 'removal', worktree: { name: 'older' } });
});

test('a shell left in a subfolder of a removed worktree can undo the removal', async () => {
  const world = new World();
  const { path } = await world.create();
  world.sh(`cd src; for args in "remove ." undo; do "${world.host.self.join('" "')}" $args; done`, path);
  expect(await world.records()).toEqual([expect.not.objectContaining({ removedAt: expect.anything() })]);
});

test('a merge whose name has gone to a new worktree says how to undo it', async () => {
  const world = new World();
  const before = world.sh('git rev-parse main');
  const { id } = await committed(world, 'task', 'echo x >x');
  await world.call('worktrees.merge', { id });
  await world.create('task');
  await expect(world.call('worktrees.undo', { id: 'task' })).rejects.toMatchObject({
    hint: `coppice restore ${id} --name NEW, and then coppice undo NEW`,
  });
  await world.call('worktrees.restore', { id, name: 'old' });
  await world.call('worktrees.undo', { id: 'old' });
  expect(world.sh('git rev-parse main')).toBe(before);
});

test("a name does not reach into another repository's merge", async () => {
  const world = new World();
  const { commit } = await world.call('worktrees.merge', {
    id: (await committed(world, 'fix', 'echo x >x')).id,
  });
  world.sh('git clone -q . ../other');
  await world.create('fix', { repoRoot: `${world.root}/other` });
  await expect(world.call('worktrees.undo', { id: 'fix' })).rejects.toThrow('neither merged nor removed');
  expect(world.sh('git rev-parse main')).toBe(commit);
});

test("without an id it passes over a run's merge, and says so", async () => {
  const world = new World();
  await world.call('worktrees.remove', { id: (await world.create()).id });
  const { worktree } = await world.call('sessions.run', {
    cwd: world.repo,
    command: ['touch', 'x'],
    merge: true,
  });
  expect((await world.call('worktrees.undo', { repoRoot: world.repo })).undone).toBe('removal');
  expect(world.notices.join('\n')).toContain(`coppice undo ${worktree.name}`);
});
