import { describe, expect, test } from 'vitest';
import { Git } from '../../source/git/git.ts';
import { readers } from '../../source/git/reader.ts';
import { loadNodegit } from '../../source/git/reader-nodegit.ts';
import { testWith, testWithGit } from '../support/needs.ts';
import { World } from '../support/world.ts';

const withNodegit = testWith('nodegit', loadNodegit() !== undefined);
const open = (world, longLived, commonDir = `${world.repo}/.git`) =>
  readers(Git.using(world.env), { longLived })(commonDir);

describe.each([
  ['git', test, false],
  ['nodegit', withNodegit, true],
])('the %s reader', (backend, it, longLived) => {
  async function diverged() {
    const world = new World();
    world.addOrigin();
    const [base, side, main] = world
      .sh(`git rev-parse HEAD; git switch -qc side; echo s >src/ü.txt; git rm -q b.txt; git add .; git commit -qm 'Größe'
        echo e >>a.txt; rm src/c.txt; ln -s nowhere src/c.txt; git commit -qam $'two\\nlines\\n\\nbody'; git rev-parse HEAD
        git switch -q main; git commit -q --allow-empty -m main; git rev-parse HEAD; git tag v1; git pack-refs --all`)
      .split('\n');
    const reader = await open(world, longLived);
    expect(reader.backend).toBe(backend);
    return { world, reader, base, side, main };
  }

  it('lists branches, and sees later changes', async () => {
    const { world, reader, base, side, main } = await diverged();
    expect(await reader.branches()).toEqual([
      { name: 'refs/heads/main', id: main },
      { name: 'refs/heads/side', id: side },
      { name: 'refs/remotes/origin/HEAD', id: base, pointsTo: 'refs/remotes/origin/main' },
      { name: 'refs/remotes/origin/main', id: base },
    ]);
    const later = world.sh(
      'git branch -qD side; git commit -q --allow-empty -m later; git gc -q; git rev-parse HEAD',
    );
    expect((await reader.branches()).slice(0, 2).map(({ id }) => id)).toEqual([later, base]);
    expect(await reader.aheadBehind(later, main)).toEqual({ ahead: 1, behind: 0 });
  });

  it('reads a blob by id or by path, within a limit', async () => {
    const { world, reader, base, side } = await diverged();
    const read = async (name, most = 100) => (await reader.blob(name, most))?.toString();
    expect([await read(`${side}:src/ü.txt`), await read(world.sh('git rev-parse HEAD:b.txt'))]).toEqual([
      's\n',
      'b\n',
    ]);
    for (const name of [`${side}:b.txt`, `${side}:src`, base, '1'.repeat(40)])
      expect(await read(name)).toBeUndefined();
    expect(await read(`${base}:a.txt`, 3)).toBeUndefined();
  });

  it('gives the patches between two trees, byte for byte', async () => {
    const { world, reader, base } = await diverged();
    const commit = (edits) => world.sh(`${edits}; git add -A; git commit -qm x; git rev-parse HEAD`);
    const plain = commit(String.raw`git mv b.txt 'b [ü].txt'; chmod +x a.txt; echo é >>a.txt; touch empty
      ln -sf nowhere src/c.txt; printf 'a\0' >binary; seq 1000 >large`);
    const read = async (from, to, more) =>
      (await reader.filePatches({ from, to, maxFileBytes: 1000, maxBytes: 10_000, ...more })).map(
        ({ oldPath, path, oldMode = '-', mode = '-', patch }) =>
          [oldPath, path, oldMode, mode, ...(patch?.match(/^(@@|Binary|[+-][^+-].*)/gm) ?? [])].join(' '),
      );
    const renamed = 'b.txt b [Ã¼].txt 100644 100644';
    expect((await read(base, plain)).sort()).toEqual([
      'a.txt a.txt 100644 100755 @@ +Ã©',
      renamed,
      'binary binary - 100644 Binary',
      'empty empty - 100644',
      'large large - 100644 Binary',
      'src/c.txt src/c.txt 100644 120000 @@ -c @@ +nowhere',
    ]);
    expect(await read(base, plain, { paths: ['b [ü].txt', 'b.txt'] })).toEqual([renamed]);
    expect(await read(base, base)).toEqual([]);
    expect(await read(base, plain, { paths: ['a.txt'], maxBytes: 10 })).toEqual([
      'a.txt a.txt 100644 100755',
    ]);
    expect(await read(plain, commit(String.raw`printf 'caf\xe9\n' >empty`))).toEqual([
      'empty empty 100644 100644 @@ +caf\xe9',
    ]);
  });

  it('reads HEAD', async () => {
    const { world, reader } = await diverged();
    expect(await reader.headBranch()).toBe('main');
    world.sh('git switch -qd');
    expect(await reader.headBranch()).toBeUndefined();
  });

  it('compares commits', async () => {
    const { world, reader, base, side, main } = await diverged();
    expect(await reader.aheadBehind(side, main)).toEqual({ ahead: 2, behind: 1 });
    expect(await reader.mergeBase(side, main)).toBe(base);
    expect(await reader.mergeBase(side, world.sh('git commit-tree -m root HEAD^{tree}'))).toBeUndefined();
  });

  it('lists commits and changed files', async () => {
    const { world, reader, base, side, main } = await diverged();
    const commits = await reader.commits(side, main, 10);
    expect(commits.map(({ subject, author }) => `${subject} by ${author}`)).toEqual([
      'two lines by Tester',
      'Größe by Tester',
    ]);
    expect(await reader.commits(side, main, 1)).toMatchObject([
      { id: side, at: 1000 * world.sh('git log -1 --format=%ct side') },
    ]);
    expect(await reader.changedFiles(base, side)).toEqual([
      { path: 'a.txt', change: 'modified' },
      { path: 'b.txt', change: 'deleted' },
      { path: 'src/c.txt', change: 'modified' },
      { path: 'src/ü.txt', change: 'added' },
    ]);
  });
});

withNodegit('a repository that libgit2 cannot open falls to the git program', async () => {
  const world = new World();
  const tip = world.sh(
    'git init -q --object-format=sha256 new; cd new; git commit -q --allow-empty -m x; git rev-parse HEAD',
    world.root,
  );
  const reader = await open(world, true, `${world.root}/new/.git`);
  expect([reader.backend, await reader.branches()]).toEqual(['git', [{ name: 'refs/heads/main', id: tip }]]);
});

testWithGit('2.48')('a reader that stays follows a migration of the refs, there and back', async () => {
  const world = new World();
  const tips = async () => (await (await open(world, true)).branches()).map(({ id }) => id);
  expect(await tips()).toEqual([world.sh('git rev-parse HEAD')]);
  for (const format of ['reftable', 'files']) {
    const tip = world.sh(
      `git refs migrate --ref-format=${format}; git commit -q --allow-empty -m next; git rev-parse HEAD`,
    );
    expect(await tips()).toEqual([tip]);
  }
});
