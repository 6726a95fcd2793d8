import { expect, test } from 'vitest';
import { refusal } from '../../support/colleague.ts';
import { committed } from '../../support/committed.ts';
import { picture } from '../../support/picture.ts';
import { World } from '../../support/world.ts';

const CHANGES = `echo staged >a.txt; git add a.txt; echo more >>a.txt; rm b.txt; git mv src/c.txt c.txt; rmdir src
  mkdir d; echo new >d/new; ln -s a.txt link; echo mine >x.log; echo soon >soon; git add -N soon
  chmod 600 d/new; git status --porcelain`;

test("the source's changes move as they are, over what setup wrote, and undo moves them back", async () => {
  const world = new World();
  world.addScript('setup', 'mkdir d; echo generated >d/new');
  world.sh('git update-index --assume-unchanged .gitignore; echo local >>.gitignore');
  const status = world.sh(CHANGES);
  const before = picture(world, world.repo).files;
  const { path } = await world.create('task', { takeChanges: true });
  expect(world.sh('git status --porcelain; cat d/new; find d -perm 600', path)).toBe(`${status}\nnew\nd/new`);
  expect(world.sh('git status --porcelain --ignored; git stash list; tail -1 .gitignore')).toBe(
    '!! x.log\nlocal',
  );
  await world.call('worktrees.undo', { repoRoot: world.repo });
  expect([world.sh('git status --porcelain'), picture(world, world.repo).files]).toEqual([status, before]);
  expect((await refusal(world.create('task', { takeChanges: true }))).code).toBe('taken');
});

test('changes that cannot all move stay where they are, and no worktree is left', async () => {
  const world = new World();
  world.configure('[snapshot]\nmax_file_mib = 0.01');
  const status = world.sh(`head -c 20000 /dev/zero >large; ${CHANGES}`);
  expect((await refusal(world.create('task', { takeChanges: true }))).text).toMatch(/large \(too large\)/);
  expect(world.sh('git status --porcelain; git branch')).toBe(`${status}\n* main`);
});

test("work is applied around the user's edits, again as it goes on, and never over them", async () => {
  const world = new World();
  world.sh('echo .env >.worktreeinclude; git add .; git commit -qm include; echo secret >.env');
  const { id, path } = await committed(world, 'task', 'sed -i.log 1s/^/their/ a.txt; git rm -q b.txt');
  const apply = () => world.call('worktrees.apply', { id });
  world.sh('echo 1 >new; echo changed >.env', path);
  world.sh('sed -i.log 3s/^/my/ a.txt; git add a.txt');
  expect((await apply()).files).toEqual(['a.txt', 'b.txt', 'new']);
  expect(world.sh('git status --porcelain; cat a.txt .env')).toBe(
    'MM a.txt\n D b.txt\n?? new\ntheirone\ntwo\nmythree\nsecret',
  );
  expect((await apply()).outcome).toBe('nothing-to-apply');
  world.sh('echo 2 >new', path);
  expect((await apply()).files).toEqual(['new']);
  await world.call('worktrees.undo', { id });
  await world.call('worktrees.undo', { id });
  world.sh('echo mine >new');
  const before = picture(world, world.repo);
  expect([(await apply()).conflicts, picture(world, world.repo)]).toEqual([['new'], before]);
  expect(world.sh('git status --porcelain')).toBe('M  a.txt\n?? new');
});
