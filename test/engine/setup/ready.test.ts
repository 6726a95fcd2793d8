import { expect, test } from 'vitest';
import { testWith, testWithGit } from '../../support/needs.ts';
import { World } from '../../support/world.ts';

const said = (world) => world.notices.filter((text) => /^(warning|info)/.test(text)).join('\n');

async function removeAndRestore(world, { id }) {
  await world.call('worktrees.remove', { id });
  await world.call('worktrees.restore', { id });
}

test('a copied secret that the base does not ignore is named, and never committed', async () => {
  const world = new World();
  world.sh('echo key.pem >>.gitignore; echo key.pem >.worktreeinclude; echo secret >key.pem');
  const { id, path } = await world.create();
  expect(said(world)).toContain('does not ignore what was provisioned: key.pem');
  world.sh('echo w >work', path);
  await world.call('worktrees.merge', { id, commit: 'Work' });
  expect(world.sh('git diff --name-only main^ main')).toBe('work');
});

test('so is a link that the setup script puts in place of an ignored folder, also after a restore', async () => {
  const world = new World();
  world.sh('mkdir node_modules; touch node_modules/dep');
  world.addScript('setup', 'test -e node_modules || ln -s "$OPENCLAW_SOURCE_TREE_PATH/node_modules" .');
  const { id, path } = await world.create();
  expect(said(world)).toContain('does not ignore what was provisioned: node_modules');
  world.sh('echo w >work', path);
  await removeAndRestore(world, { id });
  await world.call('worktrees.merge', { id, commit: 'Work' });
  expect(world.sh('git diff --name-only main^ main; ls node_modules')).toBe('work\ndep');
});

test('an included folder arrives with its links, which lead to its own files, and a lone link is named', async () => {
  const world = new World();
  world.sh(`printf 'node_modules\\n.env\\n' >.worktreeinclude; ln -s a.txt .env; mkdir -p node_modules/.bin; cd node_modules
    echo tool >tool; ln -s ../tool .bin/tool; ln -s "$REPO/src" workspace; echo far >"$ROOT/far"; ln -s ../../far far`);
  const { path } = await world.create();
  expect(world.sh('cd node_modules; cat .bin/tool far; cd workspace; pwd -P', path)).toBe(
    `tool\nfar\n${path}/src`,
  );
  expect(said(world)).toMatch(/Not copied: \.env \(a symlink/);
});

test("husky's generated hooks guard a worktree, also after a restore", async () => {
  const world = new World();
  world.write(`${world.repo}/.husky/_/pre-commit`, '#!/bin/sh\necho refused; exit 1\n', 0o755);
  world.sh("echo '*' >.husky/_/.gitignore; git config core.hooksPath .husky/_");
  const record = await world.create();
  const commit = 'git status --porcelain; git commit --allow-empty -m x 2>&1 || true';
  expect(world.sh(commit, record.path)).toBe('refused');
  await removeAndRestore(world, record);
  expect(world.sh(commit, record.path)).toBe('refused');
});

test('hooks that only the source checkout has, and does not ignore, are named', async () => {
  const world = new World();
  world.write(`${world.repo}/hooks/commit-msg`, '#!/bin/sh\n', 0o755);
  world.sh('git config core.hooksPath hooks');
  await world.create();
  expect(said(world)).toContain('will not run in the worktree: commit-msg');
});

test("a failing post-checkout hook only warns, and gets nothing of the source checkout's environment", async () => {
  const world = new World();
  world.env.VIRTUAL_ENV = `${world.repo}/.venv`;
  world.write(
    `${world.repo}/.git/hooks/post-checkout`,
    '#!/bin/sh\necho "no way $3 [$VIRTUAL_ENV]"; exit 1\n',
    0o755,
  );
  expect(world.sh('cat b.txt', (await world.create()).path)).toBe('b');
  expect(said(world)).toMatch(/post-checkout hook failed.*\nno way 1 \[\]/);
});

testWithGit('2.54')("so does one in git's config, and the next still runs", async () => {
  const world = new World();
  world.sh(`git config hook.a.event post-checkout; git config hook.a.command false
    git config hook.b.event post-checkout; git config hook.b.command 'touch ran.log; true'`);
  expect(world.sh('ls *.log', (await world.create()).path)).toBe('ran.log');
  expect(said(world)).toContain('hook.a exited with code 1');
});

/** `lib` and `lib/inner` are open, `closed` is not, and the repositories that they came from are gone. */
function addSubmodules(world) {
  world.sh(`git clone -q . "$ROOT/inner"; git clone -q . "$ROOT/lib"
    (cd "$ROOT/lib"; git submodule -q add "$ROOT/inner" inner; git commit -qm inner)
    git submodule -q add "$ROOT/lib" lib; git submodule -q add "$ROOT/inner" closed; git commit -qm modules
    git submodule -q update --init --recursive; git submodule -q deinit closed; rm -rf "$ROOT/lib" "$ROOT/inner"`);
}
const LOOK = 'cat lib/b.txt lib/inner/b.txt; git status --porcelain; git -C lib remote get-url origin';

test('submodules that are open in the source are opened from its objects, and the others named', async () => {
  const world = new World();
  addSubmodules(world);
  const before = world.sh('cat .git/config .git/modules/lib/config');
  const record = await world.create();
  expect(world.sh(LOOK, record.path)).toBe(`b\nb\n${world.root}/lib`);
  expect(said(world)).toContain('Submodule not filled: closed (not open in the source checkout)');
  expect(world.sh('cat .git/config .git/modules/lib/config')).toBe(before);
  expect((await world.call('worktrees.show', { id: record.id })).status.lossless).toBe(true);
  await removeAndRestore(world, record);
  expect(world.sh(LOOK, record.path)).toBe(`b\nb\n${world.root}/lib`);
});

test('a folder deleted by hand gets its submodules and hooks back, but a closed submodule stays closed', async () => {
  const world = new World();
  addSubmodules(world);
  world.write(`${world.repo}/notes/pre-push`, '#!/bin/sh\n', 0o755);
  world.sh('git config core.hooksPath notes');
  const { path } = await world.create();
  world.sh('git -C lib commit -q --allow-empty -m mine; rm -rf "$PWD"', path);
  const record = await world.create();
  expect(world.sh('git -C lib log -1 --format=%s; cat lib/inner/b.txt; ls notes', path)).toBe(
    'mine\nb\npre-push',
  );
  world.sh('git -C lib submodule -q deinit -f inner; git submodule -q deinit -f lib', path);
  await removeAndRestore(world, record);
  expect(world.sh('ls -A lib', path)).toBe('');
});

test('they are opened in a spare checkout too', async () => {
  const world = new World();
  addSubmodules(world);
  await world.cli(['warm']);
  // Nothing must refill the spare in the background.
  world.sh('rm spares/*/warm.json', world.state);
  expect(world.sh(LOOK, (await world.create()).path)).toBe(`b\nb\n${world.root}/lib`);
  expect(world.sh('ls spares/*', world.state)).not.toContain('ready');
});

test('a sparse or shallow checkout, and LFS pointers, are named', async () => {
  const world = new World();
  world.sh(`echo 'version https://git-lfs.github.com/spec/v1' >big.bin; echo '*.bin filter=lfs' >.gitattributes
    git add .; git commit -qm big; git clone -q --depth 1 --sparse "file://$REPO" "$ROOT/part"`);
  await world.create('task', { repoRoot: `${world.root}/part` });
  expect(said(world)).toMatch(/is sparse.*\n.*is shallow.*\n.*LFS pointers stand for 1 file \(big.bin\)/);
});

testWith('git-crypt')(
  'git-crypt works while the source is unlocked, and is named while it is not',
  async () => {
    const world = new World();
    world.sh(`git-crypt init; echo 'key filter=git-crypt diff=git-crypt' >.gitattributes; echo plain >key
    git add .; git commit -qm key`);
    const record = await world.create();
    expect(world.sh('cat key; git status --porcelain; echo edit >key', record.path)).toBe('plain');
    await removeAndRestore(world, record);
    expect(world.sh('cat key; git status --porcelain', record.path)).toBe('edit\n M key');
    expect(world.sh('git cat-file --batch-all-objects --batch | grep -acx plain || true')).toBe('0');
    world.sh('git-crypt lock');
    await world.create('locked');
    expect(said(world)).toContain('git-crypt has not decrypted 1 file (key)');
  },
);
