import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testWith } from '../../support/needs.ts';
import { picture } from '../../support/picture.ts';
import { World } from '../../support/world.ts';
import { isInGit, roundTrip, STEPS, SUBMODULE, worktreeWith } from '../snapshots/round-trip.ts';

const WORK =
  'commit b.txt work; echo staged >a.txt; git add a.txt; echo edit >a.txt; mkdir notes; echo n >notes/n';

async function removed(scripts) {
  const task = await worktreeWith(scripts);
  const before = picture(task.world, task.path);
  await task.world.call('worktrees.remove', { id: task.id });
  return { ...task, before };
}

test.each([
  ['changes saved files and the index', 'echo script | tee a.txt >notes/n; git add -A; chmod 700 src'],
  ['deletes saved files', 'rm -rf notes a.txt .git'],
  ['puts a link where a folder was', 'rm -r notes; ln -s "$REPO/src" notes'],
  ['fails', 'echo script >a.txt; exit 1'],
])('a setup script that %s leaves no trace in a restore', async (_, script) => {
  const task = await worktreeWith({ work: WORK });
  task.world.addScript('setup', script);
  await roundTrip(task);
  expect(task.world.sh('git status --porcelain --ignored')).toBe('');
});

test('a setup script sees the saved files, and its caches stay', async () => {
  const { world, id, path } = await removed({ work: WORK });
  world.addScript('setup', 'mkdir node_modules; cat a.txt notes/n >node_modules/built');
  await world.call('worktrees.restore', { id });
  expect(world.sh('cat node_modules/built', path)).toBe('edit\nn');
  expect(fs.existsSync(join(world.state, 'rescued'))).toBe(false);
});

test('included files come afresh, unless the worktree changed them or the source has lost them', async () => {
  const { world, id, path } = await removed({
    source: `echo '.env*' >.worktreeinclude; for name in same edited deleted lost; do echo old >.env.$name; done`,
    work: 'echo mine >.env.edited; rm .env.deleted',
  });
  world.sh('echo new | tee .env.same .env.edited .env.deleted .env.added; rm .env.lost');
  await world.call('worktrees.restore', { id });
  expect(world.sh('grep . .env.*', path).split('\n')).toEqual([
    '.env.added:new',
    '.env.deleted:new',
    '.env.edited:mine',
    '.env.lost:old',
    '.env.same:new',
  ]);
});

test('an included file that the worktree does not ignore never enters the snapshot', async () => {
  const task = await worktreeWith({
    source: 'echo key | tee -a .gitignore >.worktreeinclude; echo SECRET >key',
    work: 'git status --porcelain | grep -q key',
  });
  await roundTrip(task);
  await roundTrip(task);
  expect(isInGit(task.world, 'SECRET')).toBe(false);
});

test.each([
  ['path', (path) => `mkdir "${path}"; echo theirs >"${path}/file"`, (path) => `cat "${path}/file"`],
  ['branch', () => 'commit t theirs; git branch openclaw/task', () => 'git show openclaw/task:t'],
])('a taken %s is left alone, and the error points to --name', async (_, take, look) => {
  const { world, id, path, before } = await removed({ work: WORK });
  world.sh(STEPS + take(path));
  await expect(world.call('worktrees.restore', { id })).rejects.toThrow('--name');
  const restored = await world.call('worktrees.restore', { id, name: 'other' });
  expect(restored).toMatchObject({ id, name: 'other', branch: 'openclaw/other' });
  const git = before.git.map((line) => line.replaceAll('openclaw/task', 'openclaw/other'));
  expect(picture(world, restored.path)).toEqual({ ...before, git });
  expect(world.sh(look(path))).toBe('theirs');
});

test('a branch still at its commit is reused, once it is checked out nowhere', async () => {
  const task = await worktreeWith({ work: WORK });
  const { world, id, path } = task;
  const before = picture(world, path);
  world.sh('git checkout -q --ignore-other-worktrees openclaw/task');
  const { keptBranch } = await world.call('worktrees.remove', { id, details: true });
  expect(keptBranch.why).toContain(world.repo);
  await expect(world.call('worktrees.restore', { id })).rejects.toThrow('checked out');
  world.sh('git checkout -q main');
  await world.call('worktrees.restore', { id });
  expect(picture(world, path)).toEqual(before);
});

test('an orphan branch that someone has since started is not joined', async () => {
  const { world, id } = await removed({ work: 'git checkout -q --orphan fresh' });
  world.sh('git branch fresh');
  await expect(world.call('worktrees.restore', { id })).rejects.toThrow('--name');
  const { path } = await world.call('worktrees.restore', { id, name: 'other' });
  expect(world.sh('git status -sb | head -1', path)).toBe('## No commits yet on openclaw/other-head');
});

test.each([
  {
    what: 'submodules and nested worktrees work',
    source: SUBMODULE,
    work: 'git submodule -q update --init; (cd lib; commit lib.txt unpushed); git worktree add -q --detach notes/in',
    after:
      'git worktree prune; git -C notes/in status -s; git -C lib status -s; git -C lib log -1 --format=%s',
    prints: 'unpushed',
  },
  {
    what: 'a paused rebase ends on the new branch',
    work: 'diverge; ! git rebase side',
    after: 'git rebase --skip >/dev/null; git branch --show-current',
    prints: 'openclaw/other',
  },
  {
    what: 'a switched branch that has since moved gets a name of its own',
    work: 'git checkout -qb feature; commit b.txt feature',
    between: 'git branch -f feature main',
    after: 'git branch --show-current; git log -1 --format=%s; git log -1 --format=%s feature',
    prints: 'openclaw/other-head\nfeature\nfirst',
  },
])('under a new name, $what', async ({ between = '', after, prints, ...scripts }) => {
  const { world, id } = await removed(scripts);
  await world.create();
  world.sh(between);
  const { path } = await world.call('worktrees.restore', { id, name: 'other' });
  expect(world.sh(after, path)).toBe(prints);
});

test('a restore that fails leaves the worktree restorable', async () => {
  // The one filter that a restore runs is that of LFS.
  const { world, id, path, before } = await removed({
    source: `git config filter.lfs.clean cat; git config filter.lfs.smudge cat; git config filter.lfs.required true
      commit .gitattributes 'src/* filter=lfs'; git update-ref refs/remotes/origin/main HEAD`,
    work: WORK,
  });
  world.sh('git config filter.lfs.smudge false');
  await expect(world.call('worktrees.restore', { id })).rejects.toThrow('src/c.txt');
  world.sh('git config filter.lfs.smudge cat; test -z "$(git branch --list openclaw/task)"');
  await world.call('worktrees.restore', { id });
  expect(picture(world, path)).toEqual(before);
});

const OTHER_DISK = '/dev/shm';
const hasOtherDisk = process.platform === 'linux' && fs.existsSync(OTHER_DISK);

const testOnTwoDisks = testWith('a second file system', hasOtherDisk);

function otherDisk(world) {
  const disk = fs.mkdtempSync(join(OTHER_DISK, 'coppice-'));
  world.defer(() => fs.rmSync(disk, { recursive: true, force: true, maxRetries: 5 }));
  return disk;
}

testOnTwoDisks('a state folder on another file system than the repository', async () => {
  const world = new World();
  world.env.COPPICE_STATE_DIR = otherDisk(world);
  const work = `${WORK}; git submodule -q update --init; cd lib; commit lib.txt unpushed`;
  await roundTrip(await worktreeWith({ source: SUBMODULE, work }, world));
  await expect.poll(() => world.sh('ls -A .git')).not.toContain('coppice');
});

testOnTwoDisks('an adopted worktree on another file system', async () => {
  const world = new World();
  const disk = otherDisk(world);
  const path = join(disk, 'theirs');
  world.sh(`${STEPS} git worktree add -q "${path}"; cd "${path}"; ${WORK}; ln -s n notes/link; chmod 750 notes
    echo long >${'x'.repeat(251)}.log`);
  const task = { world, ...(await world.call('worktrees.adopt', { path })) };
  await roundTrip(task);
  world.sh('mkfifo pipe', path);
  await world.call('worktrees.remove', { id: task.id });
  expect(world.notices.filter((notice) => notice.startsWith('warning'))).toEqual([]);
  await expect.poll(() => fs.readdirSync(disk)).toEqual([]);
});
