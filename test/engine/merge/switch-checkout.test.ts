import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { committed } from '../../support/committed.ts';
import { succeeds, testWith } from '../../support/needs.ts';
import { picture } from '../../support/picture.ts';
import { World } from '../../support/world.ts';

const merge = (world, { id }, options = {}) => world.call('worktrees.merge', { id, keep: true, ...options });
const look = (world) => [
  picture(world, world.repo).files,
  world.sh('git status --porcelain; git ls-files -st'),
];
const VETO = '#!/bin/sh\ntest $1 != prepared || ! grep -q heads/main\n';

const EVERY_KIND = `git rm -qr src b.txt; echo file >src; mkdir b.txt; echo in >b.txt/in; chmod +x a.txt
  rm link; ln -s src link; echo odd >"$(printf 'caf\\351\\nx')"
  mkdir lib; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),lib`;

test('every kind of change goes there and back, also when the branch then refuses to move', async () => {
  const world = new World();
  world.sh('ln -s a.txt link; git add link; git commit -qm link; echo s >s; git add s');
  const task = await committed(world, 'task', EVERY_KIND);
  const before = look(world);
  const hook = `${world.repo}/.git/hooks/reference-transaction`;
  world.write(hook, VETO, 0o755);
  await expect(merge(world, task)).rejects.toThrow('main was not moved');
  expect(look(world)).toEqual(before);
  fs.rmSync(hook);
  await merge(world, task);
  expect(world.sh('git diff-index --name-only HEAD; cat link b.txt/in; test -x a.txt; test -d lib')).toBe(
    's\nfile\nin',
  );
  await world.call('worktrees.undo', { id: task.id });
  expect(look(world)).toEqual(before);
});

test.each(['', '--sparse-index'])('a sparse checkout stays sparse %s', async (option) => {
  const world = new World();
  world.sh('mkdir doc; echo old >doc/d; echo e >doc/e; git add doc; git commit -qm doc');
  const task = await committed(world, 'task', 'echo new | tee doc/d doc/n src/n; rm doc/e');
  world.sh(`git sparse-checkout set ${option} src`);
  const before = look(world);
  const hook = `${world.repo}/.git/hooks/reference-transaction`;
  world.write(hook, VETO, 0o755);
  await expect(merge(world, task)).rejects.toThrow('main was not moved');
  expect(look(world)).toEqual(before);
  fs.rmSync(hook);
  await merge(world, task);
  expect(world.sh('test ! -e doc; git status --porcelain; cat src/n; git ls-files -t doc')).toBe(
    'new\nS doc/d\nS doc/n',
  );
});

test('new files go through the attributes that come with them, and a filter that lies in the checkout', async () => {
  const world = new World();
  world.write(`${world.repo}/rot`, '#!/bin/sh\ntr a-z n-za-m\n', 0o755);
  world.sh(
    'git add rot; git commit -qm rot; for way in clean smudge; do git config filter.r.$way ./rot; done',
  );
  const work = 'printf "x filter=r\\ny eol=crlf\\n" >.gitattributes; echo plain >x; echo y >y';
  await merge(world, await committed(world, 'task', work));
  expect(world.sh('git show main:x; cat y x; git status --porcelain')).toBe('cynva\ny\r\nplain');
});

test.each([
  ['a.txt', 'echo mine >a.txt'],
  ['z.slow', 'echo mine >z.slow'],
])('%s, written while the new files are made ready, is left alone', async (name, meanwhile) => {
  const world = new World();
  const task = await committed(world, 'task', 'echo agent >a.txt; echo z >z.slow');
  world.sh(`git config filter.x.smudge '${meanwhile}; cat'; echo "*.slow filter=x" >.git/info/attributes`);
  await expect(merge(world, task)).rejects.toThrow(`overwrite ${name}`);
  expect(world.sh(`cat ${name}; git status --porcelain | wc -l`)).toMatch(/^mine\s+1$/);
});

test("a merge waits out another git's brief hold on the user's index", async () => {
  const world = new World();
  const task = await committed(world, 'task', 'echo x >x');
  world.sh('touch .git/index.lock');
  const merging = merge(world, task);
  await expect.poll(() => fs.existsSync(`${world.repo}/x`), { interval: 10 }).toBe(true);
  fs.rmSync(`${world.repo}/.git/index.lock`);
  expect((await merging).outcome).toBe('merged');
  expect(world.sh('git status --porcelain; git log -1 --format=%s ORIG_HEAD')).toBe('first');
});

// With ever more room, merge and then undo fail ever later, until they succeed.
const FILLING = `mkdir disk; mount -t tmpfs -o size=2m tmpfs disk; cp -a "$REPO" disk/repo; cd disk/repo
export COPPICE_STATE_DIR="$ROOT/disk/state"
coppice() { "$NODE" "$CLI" "$@" >>"$ROOT/told" 2>&1; }
look() { git status --porcelain; git rev-parse main; cksum *.txt; }
leave() { head -c $(($1 * 4096)) /dev/zero >../room; cat /dev/zero >../filler 2>/dev/null || true; rm ../room; }
seq 3000 >b.txt; git commit -qam big; echo mine >>src/c.txt; old=$(look)
coppice create --name task
(cd "$COPPICE_STATE_DIR"/worktrees/*/task; seq 3000 >a.txt; git mv b.txt new.txt; git commit -qam work)
git merge -q openclaw/task; new=$(look); git reset -q --keep HEAD^
for command in "merge --keep" undo; do
  start=$(look)
  for pages in $(seq 0 3 60); do
    leave $pages; coppice $command task && outcome=done || outcome=failed
    rm ../filler; now=$(look); test "$now" = "$old" || test "$now" = "$new"
    echo $outcome
    test "$now" = "$start" || break
  done
done
coppice doctor; test "$(look)" = "$old"; git fsck --no-dangling --no-progress`;

testWith('a private mount namespace', succeeds('unshare -rm mount -t tmpfs tmpfs /tmp'))(
  'merge and undo on a disk that really fills up leave every file whole',
  { timeout: 900_000 },
  () => {
    const world = new World();
    const [NODE, CLI] = world.host.self;
    const env = { ...world.env, NODE, CLI };
    const ran = spawnSync('unshare', ['-rm', 'bash', '-ec', FILLING], {
      cwd: world.root,
      env,
      encoding: 'utf8',
    });
    const told = fs.readFileSync(`${world.root}/told`, 'utf8');
    expect(ran.status, ran.stdout + ran.stderr + told.slice(-2000)).toBe(0);
    expect(ran.stdout).toMatch(/^(failed\n)+(done\n)?(failed\n)+(done\n)?$/);
    expect(told).toMatch(/main was not moved.*is full\. Free some space/s);
  },
);
