import fs from 'node:fs';
import { join, resolve } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { World } from '../../support/world.ts';

const LISTS = '[dependencies]\nfolders = ["node_modules"]\nkey_files = ["lock"]\n';

/** With no spare, unless a test asks for one. */
async function installed(settings = LISTS, more = ':') {
  const world = new World();
  world.write(join(world.repo, '.coppice.toml'), settings);
  world.sh(`echo 1 >lock; git add -A; git commit -qm lock
    mkdir -p node_modules/dep/lib node_modules/.bin; echo v1 >node_modules/dep/lib/index.js; ${more}`);
  world.addScript('setup', 'echo "$(printenv COPPICE_DEPENDENCIES || echo no)" >"$ROOT/seen"');
  const off = () => world.call('worktrees.warm', { repoRoot: world.repo, mode: 'off' });
  await off();
  world.defer(off);
  return world;
}

const seen = (world) => world.sh('cat "$ROOT/seen"');
const outcome = async (world, name, params = {}) => {
  const { path } = await world.create(name, params);
  return [seen(world), world.sh('cat node_modules/dep/lib/index.js 2>/dev/null || echo absent', path)];
};

test('a copy is its own: links and launchers lead into the worktree, and no inode is shared', async () => {
  const world = await installed(
    LISTS,
    String.raw`cd node_modules; ln -s "$REPO/src" absolute; ln -s ../src relative; ln -s "../../my repo/src" around
    ln -s ../../home outside; ln dep/lib/index.js twin; mkdir .cache; echo x >.cache/x
    printf '#!/bin/sh\necho "%s/node_modules:%s-other"\n' "$REPO" "$REPO" >.bin/tool; chmod +x .bin/tool`,
  );
  const { path } = await world.create();
  const ends = ['absolute', 'relative', 'around', 'outside'].map((link) =>
    fs.realpathSync(`${path}/node_modules/${link}`),
  );
  expect(ends).toEqual([...Array(3).fill(`${path}/src`), world.home]);
  expect(world.sh('node_modules/.bin/tool', path)).toBe(`${path}/node_modules:${world.repo}-other`);
  expect(world.sh('find node_modules -type f -links +1 -o -name .cache; git status -s', path)).toBe('');
  expect(seen(world)).toBe('reused');
});

test('a spare is kept unasked, and its copy is renamed in only while it is what copying would give', async () => {
  const world = await installed();
  fs.rmSync(join(world.state, 'trust'), { recursive: true });
  await world.create('first');
  const waiting = 'cd "$COPPICE_STATE_DIR"/spares/*/dependencies/files';
  await expect.poll(() => world.sh('ls -d "$COPPICE_STATE_DIR"/spares/*/ready || true')).not.toBe('');
  const inode = world.sh(`${waiting}; ls -i node_modules/dep/lib`);
  expect(world.sh('ls -i node_modules/dep/lib', (await world.create('second')).path)).toBe(inode);
  for (const [name, change] of [
    ['reinstalled', 'echo v2 >node_modules/dep/lib/index.js'],
    ['cleaned', `${waiting}; rm node_modules/dep/lib/index.js`],
  ]) {
    await world.call('worktrees.warm', { repoRoot: world.repo });
    world.sh(change);
    expect(await outcome(world, name)).toEqual(['reused', 'v2']);
  }
});

test('a folder that does not fit the key files is not given, whichever side has moved on', async () => {
  const world = await installed();
  world.env.COPPICE_DEPENDENCIES = 'reused';
  expect(await outcome(world, 'a')).toEqual(['reused', 'v1']);
  world.sh('echo 2 >lock; git commit -qam pulled');
  expect(await outcome(world, 'not-installed-since')).toEqual(['no', 'absent']);
  expect(world.notices.join()).toContain('node_modules is older than its key files');
  world.sh('echo v2 >node_modules/dep/lib/index.js');
  expect(await outcome(world, 'installed')).toEqual(['reused', 'v2']);
  expect(await outcome(world, 'older-base', { baseRef: 'main~1' })).toEqual(['no', 'absent']);
});

const npmLock = (version) =>
  JSON.stringify({ packages: { 'node_modules/dep': { version }, 'node_modules/mac': { optional: true } } });
const NPM = `echo '${npmLock('1')}' >package-lock.json; git add -A; git commit -qm npm; echo {} >node_modules/dep/package.json`;
const RECORD = (version) =>
  `echo '{"packages":{"node_modules/dep":{"version":"${version}"}}}' >node_modules/.package-lock.json`;
const PNPM = `printf 'importers:\\n  .:\\n    specifier: 1\\n' >pnpm-lock.yaml; git add -A; git commit -qm pnpm; mkdir node_modules/.pnpm; cp pnpm-lock.yaml node_modules/.pnpm/lock.yaml`;
const YARN = String.raw`printf 'dep@1:\n  version "1"\n  resolved "https://x/dep-1"\n' >yarn.lock`;
const INTEGRITY = (version) =>
  `echo '{"lockfileEntries":{"dep":"https://x/dep-${version}"}}' >node_modules/.yarn-integrity`;
const BUN = `echo '    "dep": ["dep@1.0.0", ""],' >bun.lock`;
const MANIFEST = (version, dependencies = {}) =>
  `echo '${JSON.stringify({ name: 'dep', version, dependencies })}' >node_modules/dep/package.json`;
const switchTo = (lock) => `git rm -qf *lock*; ${lock}; git add -A; git commit -qm switch`;

test("a package manager's own record tells a half-done or stale install", async () => {
  const world = await installed('[dependencies]\nfolders = ["node_modules/"]\nkey_files = ["mistyped"]\n');
  const steps = [
    [NPM, 'no'],
    [RECORD('0'), 'no'],
    [RECORD('1'), 'reused'],
    ['mkdir node_modules/.dep-Ab3dEf7h', 'no'],
    ['rmdir node_modules/.dep-Ab3dEf7h; rm node_modules/dep/package.json', 'no'],
    [`git rm -q package-lock.json; ${PNPM}`, 'no'],
    ['touch node_modules/.modules.yaml', 'reused'],
    [`echo '{"devDependencies":{"dep":"1"}}' >package.json`, 'no'],
    [`${MANIFEST('1')}; echo "    version: 2" >>pnpm-lock.yaml; git commit -qam newer`, 'no'],
    [`${switchTo(YARN)}; ${INTEGRITY('0')}`, 'no'],
    [INTEGRITY('1'), 'reused'],
    [`${switchTo(BUN)}; ${MANIFEST('0.9.0')}`, 'no'],
    [MANIFEST('1.0.0', { unfetched: '1' }), 'no'],
    [MANIFEST('1.0.0'), 'reused'],
  ];
  for (const [index, [change, wanted]] of steps.entries()) {
    world.sh(change);
    expect([change, ...(await outcome(world, `step-${index}`))]).toEqual([
      change,
      wanted,
      wanted === 'no' ? 'absent' : 'v1',
    ]);
  }
});

test('a virtualenv, a link and an unignored folder are not copied, and setup is not told "reused"', async () => {
  const world = await installed(
    LISTS,
    'printf ".venv\\nlinked\\n" >>.git/info/exclude; mkdir .venv loose; touch .venv/pyvenv.cfg loose/x; ln -s "$HOME" linked',
  );
  for (const [index, folder] of ['.venv', 'linked', 'loose'].entries()) {
    world.write(join(world.repo, '.coppice.toml'), LISTS.replace('"]', `", "${folder}"]`));
    const { path } = await world.create(`task-${index}`);
    expect([
      seen(world),
      fs.existsSync(join(path, folder)),
      fs.existsSync(join(path, 'node_modules')),
    ]).toEqual(['no', false, true]);
    expect(world.notices.findLast((notice) => notice.includes('not all is there'))).toContain(folder);
  }
});

test('a restore and a check get them too, and saved work inside one is never displaced', async () => {
  const world = await installed();
  world.addScript('check', 'cat node_modules/dep/lib/index.js >"$ROOT/checked"');
  const { id, path } = await world.create();
  const roundTrip = async () => {
    await world.call('worktrees.remove', { id });
    await world.call('worktrees.restore', { id });
  };
  world.sh('rm "$ROOT/seen"; echo n >n; git add n; git commit -qm n', path);
  await roundTrip();
  expect([seen(world), world.sh('cat node_modules/dep/lib/index.js', path)]).toEqual(['reused', 'v1']);
  await world.call('worktrees.merge', { id, keep: true });
  expect(world.sh('cat "$ROOT/checked"')).toBe('v1');
  world.sh('git rm -q .openclaw/worktree-setup.sh');
  await roundTrip();
  expect(world.sh('cat node_modules/dep/lib/index.js', path)).toBe('v1');
  world.sh('cd node_modules/dep; git init -q; echo mine >lib/index.js', path);
  await roundTrip();
  expect(world.sh('cat node_modules/dep/lib/index.js', path)).toBe('mine');
});

test('a failed create takes back an untouched folder, and rescues one that was written in', async () => {
  const world = await installed(LISTS.replace('node_modules', 'notes'), 'mkdir notes; echo gem >notes/gem');
  world.addScript('setup', 'exit 1');
  await expect(world.create('one')).rejects.toThrow('exited with code 1');
  expect(fs.existsSync(join(world.state, 'rescued'))).toBe(false);
  world.addScript('setup', 'echo edit >>notes/gem; exit 1');
  await expect(world.create('two')).rejects.toThrow('exited with code 1');
  expect(world.sh('cat "$COPPICE_STATE_DIR"/rescued/*/notes/gem')).toBe('gem\nedit');
});

test('whatever a link in the source leads to, its copy leads to the same place in the worktree or outside', async () => {
  const world = await installed();
  const step = fc.constantFrom('..', '.', 'src', 'node_modules', 'my repo', 'é x');
  const ways = fc.sample(fc.tuple(fc.boolean(), fc.array(step, { minLength: 1, maxLength: 5 })), {
    seed: 17,
    numRuns: 200,
  });
  const targets = ways.map(([isAbsolute, steps]) =>
    [...(isAbsolute ? [world.repo] : []), ...steps].join('/'),
  );
  for (const [n, target] of targets.entries()) fs.symlinkSync(target, `${world.repo}/node_modules/dep/${n}`);
  const { path } = await world.create();
  const endOf = (root, n) =>
    resolve(root, 'node_modules/dep', fs.readlinkSync(`${root}/node_modules/dep/${n}`));
  for (const n of targets.keys())
    expect(endOf(path, n)).toBe(endOf(world.repo, n).replace(new RegExp(`^${world.repo}(?=/|$)`), path));
});
