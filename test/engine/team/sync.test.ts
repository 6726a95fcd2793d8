import fc from 'fast-check';
import { expect, test } from 'vitest';
import { colleague, refusal } from '../../support/colleague.ts';
import { committed } from '../../support/committed.ts';
import { World } from '../../support/world.ts';

const VIEW =
  'git rev-parse HEAD; git status --porcelain --ignored; git diff; git diff --cached; git stash list';
const sync = (world, { id }, by) => world.call('worktrees.sync', { id, by });

test('it rebases until the branch is pushed, then merges, and undo takes each back', async () => {
  const world = new World();
  world.addOrigin();
  const task = await committed(world, 'task', 'echo x >x');
  const status = world.sh(
    'sed -i.log 1s/^/my/ a.txt; git add a.txt; echo more >>b.txt; touch new; git status --porcelain',
    task.path,
  );
  const before = world.sh(VIEW, task.path);
  colleague(world, 'main', 'sed -i.log 3s/^/their/ a.txt');
  expect(await sync(world, task)).toEqual({ outcome: 'updated', onto: 'origin/main', by: 'rebase' });
  expect(world.sh('git status --porcelain; cat a.txt', task.path)).toBe(`${status}\nmyone\ntwo\ntheirthree`);
  expect((await sync(world, task)).outcome).toBe('up-to-date');
  await world.call('worktrees.undo', { id: task.id });
  expect(world.sh(VIEW, task.path)).toBe(before);
  world.sh('git push -q origin HEAD:another-name', task.path);
  expect((await sync(world, task)).by).toBe('merge');
  expect(world.sh('git status --porcelain; git log --format=%s main', task.path)).toBe(`${status}\nfirst`);
});

test('an edit that only its content shows is still seen by git after a sync, and after its undo', async () => {
  const world = new World();
  const task = await world.create('task');
  // The file has the size and times that the index remembers, and is as new as the index.
  world.sh(
    `git config core.trustctime false; touch -t 202001010000 b.txt; git add b.txt
    tr a-z A-Z <b.txt >b.log; cat b.log >b.txt; touch -t 202001010000 b.txt "$(git rev-parse --git-path index)"`,
    task.path,
  );
  world.sh('echo theirs >>a.txt; git commit -qam theirs');
  const changed = () => world.sh('git --no-optional-locks status --porcelain', task.path).trim();
  expect(changed()).toBe('M b.txt');
  expect([(await sync(world, task)).outcome, changed()]).toEqual(['updated', 'M b.txt']);
  await world.call('worktrees.undo', { id: task.id });
  expect(changed()).toBe('M b.txt');
});

test('new files are written with the attributes that arrive with them, and those that were there', async () => {
  const world = new World();
  world.sh('mkdir -p old/deep; echo "*.txt eol=crlf" >old/.gitattributes; git add .; git commit -qm rules');
  const task = await world.create('task');
  world.sh(`mkdir new; cp old/.gitattributes new; echo 1 | tee old/deep/x.txt new/x.txt x.txt
    git add .; git commit -qm theirs`);
  await sync(world, task);
  const sizes = 'for f in old/deep/x.txt new/x.txt x.txt; do wc -c <$f; done | xargs; git status --porcelain';
  expect(world.sh(sizes, task.path)).toBe('3 3 2');
});

test('a conflict with a commit, an edit, a new file or an ignored one changes nothing', async () => {
  const world = new World();
  const works = {
    'b.txt': 'echo mine >b.txt; git commit -qam mine',
    'a.txt': 'echo mine >a.txt',
    new: 'echo mine >new',
    'x.log': 'echo mine >x.log',
  };
  const tasks = [];
  for (const file of Object.keys(works)) tasks.push([file, await world.create(file[0])]);
  world.sh('for f in a.txt b.txt new x.log; do echo theirs >$f; done; git add -f .; git commit -qm theirs');
  for (const [file, task] of tasks) {
    const before = world.sh(`${works[file]}; ${VIEW}; cat ${file}`, task.path);
    const { conflicts } = await sync(world, task);
    expect([conflicts, world.sh(`${VIEW}; cat ${file}`, task.path)]).toEqual([[file], before]);
  }
});

test('what it brought in is no work of its own, and goes again when the target drops it', async () => {
  const world = new World();
  const task = await world.create();
  world.sh('touch oops; git add oops; git commit -qm oops');
  expect((await sync(world, task)).by).toBe('fast-forward');
  // Plumbing does not refresh the index for itself.
  expect(world.sh('git diff-files', task.path)).toBe('');
  expect((await world.call('worktrees.show', { id: task.id })).status.merged).toBeUndefined();
  world.sh('touch x; git add x; git commit -qm x', task.path);
  world.sh('git reset -q --hard HEAD^; git commit -q --allow-empty -m better');
  await sync(world, task);
  expect(world.sh('git log --format=%s', task.path)).toBe('x\nbetter\nfirst');
});

test('offline it never claims to be up to date, and a pre-rebase hook can refuse', async () => {
  const world = new World();
  world.addOrigin();
  const task = await committed(world, 'task', 'echo x >x');
  world.sh('mv "$ROOT/origin.git" "$ROOT/gone"');
  expect((await refusal(sync(world, task))).code).toBe('unavailable');
  world.sh('git commit -q --allow-empty -m local');
  world.write(`${world.repo}/.git/hooks/pre-rebase`, '#!/bin/sh\necho not here; exit 1', 0o755);
  expect((await refusal(sync(world, task))).text).toContain('not here');
  expect(await sync(world, task, 'merge')).toMatchObject({ onto: 'main', by: 'merge' });
  expect(world.notices.join()).toContain('may be newer commits');
});

test('any history ends as git rebase would leave it, or conflicts where that does', async () => {
  const world = new World();
  world.sh('seq 12 >a; seq 20 32 >b; git add .; git commit -qm lines; git tag start');
  const task = await world.create();
  const edit = fc
    .tuple(fc.constantFrom('a', 'b'), fc.constantFrom(1, 6, 12), fc.constantFrom('p', 'q'))
    .map(([file, line, text]) => `sed -i.log ${line}s/.*/${text}/ ${file}`);
  const history = fc.array(fc.oneof({ arbitrary: edit, weight: 4 }, fc.constant('chmod +x a')), {
    minLength: 1,
    maxLength: 3,
  });
  const commits = (steps, side) =>
    `git reset -q --hard start; ${steps.map((step, n) => `${step}; git diff --quiet || git commit -qam ${side}${n}`).join('; ')}`;
  const LOG = 'git log --format="%T %s"';
  await fc.assert(
    fc.asyncProperty(history, history, async (ours, theirs) => {
      world.sh(commits(theirs, 'theirs'));
      const byGit = world.sh(
        `${commits(ours, 'ours')}; git switch -qd
        if git rebase -q main >/dev/null; then ${LOG}; else git rebase --abort; echo conflicts; fi; git switch -q openclaw/task`,
        task.path,
      );
      const { outcome } = await sync(world, task);
      expect(outcome === 'conflicts' ? outcome : world.sh(LOG, task.path)).toBe(byGit);
    }),
    { seed: 16, numRuns: 6 },
  );
});
