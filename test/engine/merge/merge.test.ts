import fs from 'node:fs';
import { expect, test } from 'vitest';
import { committed } from '../../support/committed.ts';
import { picture } from '../../support/picture.ts';
import { World } from '../../support/world.ts';

const merge = (world, { id }, options = {}) => world.call('worktrees.merge', { id, ...options });

test("it lands, keeps the user's own changes, and removes the worktree", async () => {
  const world = new World();
  const task = await committed(world, 'task', 'echo x >x');
  world.sh(`git commit -q --allow-empty -m moved; git config branch.main.mergeOptions --no-edit; git config merge.autostash true
    echo mine >>b.txt; echo loose >loose; echo s >s; git add s`);
  expect(await merge(world, task)).toEqual({
    outcome: 'merged',
    into: 'main',
    commit: world.sh('git rev-parse main'),
    files: ['x'],
    removed: true,
  });
  expect(
    world.sh('cat x; git status --porcelain; git log -1 --format=%s; git branch --list "openclaw/*"'),
  ).toBe("x\n M b.txt\nA  s\n?? loose\nMerge branch 'openclaw/task' into main");
  expect(fs.existsSync(task.path)).toBe(false);
});

test('a conflict and a dry run change nothing', async () => {
  const world = new World();
  const [clash, fine] = [
    await committed(world, 'clash', 'echo agent >a.txt'),
    await committed(world, 'fine', 'echo x >x'),
  ];
  world.sh('echo user >a.txt; git commit -qam user');
  world.sh('echo y >y', fine.path);
  const look = () => [world.repo, clash.path, fine.path].map((path) => picture(world, path));
  const before = look();
  expect(await world.json(['merge', 'clash'])).toMatchObject({
    code: 3,
    json: { outcome: 'conflicts', into: 'main', conflicts: ['a.txt'] },
  });
  expect(await merge(world, fine, { dryRun: true, commit: 'Add y' })).toEqual({
    outcome: 'would-merge',
    into: 'main',
    files: ['x', 'y'],
  });
  expect(look()).toEqual(before);
});

test.each([
  ['an ignored file', 'echo agent >.env; git add -f .env', 'echo mine >.env', '.env'],
  ['an ignored folder', 'echo file >notes; git add -f notes', 'mkdir notes; echo mine >notes/n', 'notes/n'],
  ['an untracked file where a folder goes', 'mkdir d; echo x >d/x', 'echo mine >d', 'overwrite d '],
  ['an unstaged edit', 'echo agent >b.txt', 'echo mine >b.txt', 'b.txt'],
  ['a staged edit', 'git rm -q b.txt', 'echo mine >b.txt; git add b.txt', 'b.txt'],
  [
    'an edit that git hides',
    'echo agent >b.txt',
    'git update-index --assume-unchanged b.txt; echo mine >b.txt',
    'b.txt',
  ],
  [
    'a hidden edit that emptied a file',
    'echo agent >b.txt',
    'git update-index --assume-unchanged b.txt; : >b.txt',
    'b.txt',
  ],
  [
    'a merge under way',
    'echo x >x',
    'git switch -qc s; git commit -q --allow-empty -m s; git switch -q main; git merge -q --no-ff --no-commit s',
    'merge is under way',
  ],
  [
    'a paused rebase',
    'echo x >x',
    'git commit -q --allow-empty -m m; git rebase -q --exec false HEAD^ || true',
    'rebase is under way',
  ],
])("%s in the user's checkout is named and left alone", async (_, work, users, named) => {
  const world = new World();
  const task = await committed(world, 'task', work);
  world.sh(users);
  const before = picture(world, world.repo);
  await expect(merge(world, task)).rejects.toThrow(named);
  expect(picture(world, world.repo)).toEqual(before);
  expect(fs.existsSync(task.path)).toBe(true);
});

test('a target that is not checked out moves alone, whatever tag shares its name', async () => {
  const world = new World();
  const task = await committed(world, 'task', 'echo x >x');
  world.sh('git switch -qc feature; git commit -q --allow-empty -m private; git tag main');
  const before = picture(world, world.repo);
  await merge(world, task, { keep: true });
  expect(picture(world, world.repo)).toEqual(before);
  expect(world.sh('git log --format=%s refs/heads/main')).toBe('task\nfirst');
  expect(await merge(world, task)).toEqual({ outcome: 'nothing-to-merge', into: 'main' });
});

test('uncommitted work is refused; --commit takes it, as text, without provisioned files', async () => {
  const world = new World();
  world.sh('echo secret.txt | tee .worktreeinclude >>.gitignore; echo s >secret.txt');
  const task = await world.create();
  world.sh('echo x >x; git add secret.txt', task.path);
  await expect(merge(world, task)).rejects.toThrow('uncommitted');
  const message = '--amend $(touch pwned) # not a comment';
  expect((await world.json(['merge', 'task', `--commit=${message}`])).json.outcome).toBe('merged');
  expect(world.sh('git show --format=%B --name-only main')).toBe(`${message}\n\n\nx`);
});

test('a nested repository is not committed as a bare link', async () => {
  const world = new World();
  const task = await world.create();
  world.sh('git init -q inner; git -C inner commit -q --allow-empty -m x', task.path);
  await expect(merge(world, task, { commit: 'x' })).rejects.toThrow('nested repository (inner/)');
});

test('a base that is no branch needs --into, and a remote-only target is made', async () => {
  const world = new World();
  world.sh('git tag v1; git branch feature');
  world.addOrigin();
  world.sh('git branch -qD feature');
  const tagged = await committed(world, 'tagged', 'echo x >x', { baseRef: 'v1' });
  await expect(merge(world, tagged)).rejects.toThrow('--into');
  for (const into of ['nope', '--force', 'main^'])
    await expect(merge(world, tagged, { into })).rejects.toThrow(`no local branch "${into}"`);
  expect((await merge(world, tagged, { into: 'main' })).outcome).toBe('merged');
  await merge(world, await committed(world, 'remote', 'echo y >y', { baseRef: 'origin/feature' }));
  expect(world.sh('git show feature:y')).toBe('y');
});

test.each([
  ['behind', ':'],
  ['diverged', 'echo l >l; git add l; git commit -qm local'],
])("with the local target %s, a squash holds only the worktree's own changes", async (_, local) => {
  const world = new World();
  world.sh('echo u >u; git add u; git commit -qm upstream');
  world.addOrigin();
  world.sh(`git reset -q --hard HEAD^; ${local}`);
  await merge(world, await committed(world, 'task', 'echo x >x; git add x; git commit -qm x; echo y >y'), {
    squash: true,
  });
  expect(
    world.sh(
      'git diff --name-only main^ main; git merge-base --is-ancestor origin/main main; git branch --list "openclaw/*"',
    ),
  ).toBe('x\ny');
});

test('a branch that was squash-merged elsewhere has nothing to merge', async () => {
  const world = new World();
  const task = await committed(world, 'task', 'echo first >a.txt');
  world.sh(
    'git merge -q --squash openclaw/task; git commit -qm squash; echo later >a.txt; git commit -qam later',
  );
  expect((await merge(world, task)).outcome).toBe('nothing-to-merge');
});

test('a shallow clone with no merge base says so', async () => {
  const world = new World();
  world.sh(
    'git branch old; git commit -q --allow-empty -m two; git clone -q --depth 1 --no-single-branch "file://$REPO" "$ROOT/it"',
  );
  const task = await committed(world, 'task', 'echo x >x', {
    repoRoot: `${world.root}/it`,
    baseRef: 'origin/old',
  });
  await expect(merge(world, task, { into: 'main' })).rejects.toThrow('shallow');
});

test('a merge commit is signed if the user signs', async () => {
  const world = new World();
  const task = await committed(world, 'task', 'echo x >x');
  world.write(
    `${world.root}/gpg`,
    "#!/bin/sh\ncat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo SIGNATURE\n",
    0o755,
  );
  world.sh(
    'git commit -q --allow-empty -m moved; git config commit.gpgsign true; git config gpg.program "$ROOT/gpg"',
  );
  await merge(world, task);
  expect(world.sh('git cat-file commit main')).toContain('gpgsig SIGNATURE');
});

test('the check judges a ready-to-run checkout of the merged result, and leaves nothing', async () => {
  const world = new World();
  world.addScript('setup', 'echo built >built.log');
  world.addScript(
    'check',
    'cat .env built.log || exit 9; if test -e left && test -e right; then echo both sides; exit 1; fi',
  );
  world.sh('echo .env >.worktreeinclude; echo key >.env');
  const [left, right] = [
    await committed(world, 'left', 'touch left'),
    await committed(world, 'right', 'touch right'),
  ];
  const { commit } = await merge(world, left);
  expect(await merge(world, right)).toMatchObject({
    outcome: 'check-failed',
    checkOutput: expect.stringMatching(/both sides$/),
  });
  expect(world.sh('git rev-parse main; git worktree list | wc -l')).toBe(`${commit}\n2`);
  world.sh('chmod -x .openclaw/worktree-check.sh');
  expect((await merge(world, right)).checkOutput).toContain('not executable');
  expect((await merge(world, right, { noCheck: true })).outcome).toBe('merged');
});

test('if the target moves during the check, it starts again', async () => {
  const world = new World();
  world.addScript(
    'check',
    'ls >>"$ROOT/checked"; cd "$REPO"; test -e m || { touch m; git add m; git commit -qm meanwhile; }',
  );
  await merge(world, await committed(world, 'task', 'echo x >x'));
  expect(world.sh('ls m x; grep -cx x "$ROOT/checked"; grep -cx m "$ROOT/checked"')).toBe('m\nx\n2\n1');
});

test('a checkout that fails halfway is put back', async () => {
  const world = new World();
  const task = await committed(
    world,
    'task',
    'echo agent >a.txt; git rm -q b.txt; mkdir d; echo n >d/n; echo z >z.bad',
  );
  world.sh(
    'git config filter.x.smudge false; git config filter.x.required true; echo "*.bad filter=x" >.git/info/attributes',
  );
  world.sh('git config filter.x.clean cat; echo mine >src/c.txt');
  const before = picture(world, world.repo);
  await expect(merge(world, task)).rejects.toThrow('was not moved');
  expect(picture(world, world.repo)).toEqual(before);
});

test('five processes at once all land', async () => {
  const world = new World();
  const names = ['t0', 't1', 't2', 't3', 't4'];
  for (const name of names) await committed(world, name, `echo ${name} >${name}`);
  const results = await Promise.all(names.map((name) => world.json(['merge', name])));
  expect(results.map(({ json }) => json.outcome)).toEqual(names.map(() => 'merged'));
  expect(world.sh('cat t?; git status --porcelain')).toBe(names.join('\n'));
});

test('work that appears during the check keeps the worktree', async () => {
  const world = new World();
  world.addScript('check', 'cd "$COPPICE_STATE_DIR"/worktrees/*/task; echo late >late');
  const task = await committed(world, 'task', 'echo x >x');
  expect(await merge(world, task)).toMatchObject({ outcome: 'merged', removed: false });
  expect(world.sh('cat late', task.path)).toBe('late');
});

test.each([
  ['git -C it/.bare worktree add -q ../main', 'exited with code 1'],
  [':', 'no source checkout'],
])('in a bare layout the check is never skipped (%s)', async (arrange, cause) => {
  const world = new World();
  world.addScript('check', 'exit 1');
  world.sh(`git clone -q --bare "$REPO" it/.bare; echo "gitdir: ./.bare" >it/.git; ${arrange}`, world.root);
  const task = await committed(world, 'task', 'echo x >x', { repoRoot: `${world.root}/it` });
  expect(await merge(world, task)).toMatchObject({
    outcome: 'check-failed',
    checkOutput: expect.stringContaining(cause),
  });
});

test.each([
  ['union', 'echo main >>a.txt', 'echo task >>a.txt', 'would-merge'],
  ['binary', 'sed -i.log 1s/one/1/ a.txt', 'sed -i.log 3s/three/3/ a.txt', 'conflicts'],
])('the attribute merge=%s counts, as it does for git', async (driver, onMain, work, outcome) => {
  const world = new World();
  world.sh(`echo "a.txt merge=${driver}" >.gitattributes; git add .; git commit -qm attributes`);
  const task = await committed(world, 'task', work);
  world.sh(`${onMain}; git commit -qam main`);
  expect((await merge(world, task, { dryRun: true })).outcome).toBe(outcome);
  expect((await world.call('worktrees.conflicts')).withTarget).toHaveLength(outcome === 'conflicts' ? 1 : 0);
});

test('a target that has been merged away is named, with where it went', async () => {
  const world = new World();
  const lower = await committed(world, 'lower', 'echo x >x');
  const upper = await committed(world, 'upper', 'echo y >y', { baseRef: lower.branch });
  await merge(world, lower);
  await expect(merge(world, upper)).rejects.toMatchObject({ hint: 'coppice merge upper --into main' });
  await world.call('worktrees.conflicts');
  expect(world.notices).toContainEqual(expect.stringMatching(/^warning: "upper" was not compared/));
});

test('a file that meets a folder is named by its own path', async () => {
  const world = new World();
  const task = await committed(world, 'task', 'echo file >x');
  world.sh('mkdir x; touch x/inner; git add x; git commit -qm folder');
  expect((await merge(world, task)).conflicts).toEqual(['x']);
});

test("a submodule's unpushed commit outlives its merge and all automatic cleanup", async () => {
  const world = new World();
  world.sh('git clone -q . "$ROOT/lib"; git submodule -q add "$ROOT/lib" lib; git commit -qm lib');
  const task = await committed(
    world,
    'task',
    'git submodule -q update --init; git -C lib commit -q --allow-empty -m new',
  );
  expect(await merge(world, task)).toMatchObject({ outcome: 'merged', removed: false });
  await world.call('worktrees.remove', { id: task.id, automatic: true });
  world.daysLater = 31;
  expect(await world.call('worktrees.gc', { details: true })).toMatchObject({
    snapshotsPruned: 0,
    spared: [{ why: expect.stringContaining('submodule in it') }],
  });
});

test('with a separate git folder, a worktree made from inside another merges', async () => {
  const world = new World();
  world.sh('git init -q --separate-git-dir="$ROOT/separate.git"');
  const task = await committed(world, 'task', 'echo x >x', {
    repoRoot: (await world.create('first')).path,
    baseRef: 'main',
  });
  await merge(world, task);
  expect(world.sh('cat x')).toBe('x');
});

test.each(['', '--sparse-index'])(
  'a file written outside a sparse checkout is seen and lands %s',
  async (option) => {
    const world = new World();
    world.sh('mkdir doc; echo old >doc/d; echo unseen >doc/e; git add doc; git commit -qm doc');
    const task = await world.create();
    world.sh(
      `git sparse-checkout set ${option} src; mkdir doc; echo new >doc/d; echo x >src/c.txt`,
      task.path,
    );
    const { files, patch } = await world.call('worktrees.diff', { id: task.id });
    expect([files.map(({ path }) => path), patch]).toEqual([
      ['doc/d', 'src/c.txt'],
      expect.stringContaining('+new'),
    ]);
    const { status } = await world.call('worktrees.show', { id: task.id });
    expect(status.changes).toMatchObject({ unstaged: 2, insertions: 2, deletions: 2 });
    expect((await merge(world, task, { commit: 'Both', dryRun: true })).files).toEqual([
      'doc/d',
      'src/c.txt',
    ]);
    await merge(world, task, { commit: 'Both' });
    expect(world.sh('cat doc/d doc/e src/c.txt')).toBe('new\nunseen\nx');
  },
);

test('an edit to a copied-in file, which no merge carries, is named', async () => {
  const world = new World();
  world.sh('echo .env >.worktreeinclude; echo key >.env');
  const task = await committed(world, 'task', 'echo more >>.env; echo x >x');
  expect(await merge(world, task)).toMatchObject({ files: ['x'], removed: true });
  expect(world.notices.join('\n')).toMatch(/copied-in files were not merged.*\.env/);
});

test('a squash of one commit keeps its message and its author', async () => {
  const world = new World();
  const task = await world.create();
  world.sh(
    `echo x >x; git add x; git commit -qm Subject -m Body -m 'Fixes: #1' --author 'Agent <agent@example.invalid>'`,
    task.path,
  );
  await merge(world, task, { squash: true });
  expect(world.sh('git log -1 --format=%an/%cn/%B')).toBe('Agent/Tester/Subject\n\nBody\n\nFixes: #1');
});

test('a squash of several keeps every message, and names the other authors', async () => {
  const world = new World();
  const task = await world.create();
  world.sh(
    `echo x >x; git add x; git commit -qm One -m Why
    echo y >x; git commit -qam Two --author 'Agent <agent@example.invalid>'`,
    task.path,
  );
  await merge(world, task, { squash: true });
  expect(world.sh('git log -1 --format=%an/%B')).toBe(
    'Tester/One\n\n* One\n\nWhy\n\n* Two\n\nCo-authored-by: Agent <agent@example.invalid>',
  );
});

test('an edit that the user has told git to hide in a sparse checkout is not committed', async () => {
  const world = new World();
  const task = await world.create();
  world.sh(
    `git sparse-checkout set src; git config sparse.expectFilesOutsideOfPatterns true
    git update-index --skip-worktree a.txt; echo secret >a.txt; echo x >x`,
    task.path,
  );
  expect((await merge(world, task, { commit: 'Add x' })).files).toEqual(['x']);
  expect(world.notices.join('\n')).toMatch(/git hides were not merged.*a\.txt/);
});
