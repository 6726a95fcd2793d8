import { expect, test } from 'vitest';
import { GitConfig } from '../../../source/git/config.ts';
import { mergeSettings } from '../../../source/git/merge-settings.ts';
import { committed } from '../../support/committed.ts';
import { testWith, testWithGit } from '../../support/needs.ts';
import { picture } from '../../support/picture.ts';
import { World } from '../../support/world.ts';

const merge = (world, { id }, options = {}) => world.call('worktrees.merge', { id, ...options });
const addHook = (world, name, body, folder = '.git/hooks') =>
  world.write(`${world.repo}/${folder}/${name}`, `#!/bin/sh\n${body}\n`, 0o755);

async function diverged() {
  const world = new World();
  const task = await committed(world, 'task', 'echo x >x');
  world.sh('git commit -q --allow-empty -m moved');
  return { world, task };
}

test.each([
  [false, 'pre-merge-commit x|prepare-commit-msg merge x|commit-msg x|post-merge 0'],
  [true, 'pre-commit x|prepare-commit-msg squash x|commit-msg x|post-merge 1|post-commit'],
])(
  "with squash %s, git's hooks run in order, on the target and with the result staged",
  async (squash, seen) => {
    const { world, task } = await diverged();
    const note = (args) =>
      `test "$(git branch --show-current)" = main && echo \${0##*/} ${args} $(git diff --cached --name-only) >>"$ROOT/seen"`;
    for (const name of ['pre-commit', 'pre-merge-commit', 'post-commit'])
      addHook(world, name, `test -e x && ${note('')}`);
    addHook(world, 'prepare-commit-msg', note('$2'));
    addHook(world, 'commit-msg', `${note('')}; printf '\\nChange-Id: 1\\n' >>"$1"`);
    addHook(world, 'post-merge', `${note('$1')}; exit 1`);
    await merge(world, task, { squash, dryRun: true });
    expect((await merge(world, task, { squash })).outcome).toBe('merged');
    expect(world.sh('cat "$ROOT/seen"').split('\n').join('|')).toBe(seen);
    expect(world.sh('git log -1 --format=%B')).toMatch(/Change-Id: 1$/);
    expect(world.notices.join()).toContain('has landed, but the post-merge hook exited with code 1');
  },
);

test.each([
  ['pre-merge-commit', false],
  ['pre-commit', true],
  ['commit-msg', true],
])('a refusal by %s changes nothing', async (name, squash) => {
  const { world, task } = await diverged();
  addHook(world, name, 'echo not so; exit 1');
  const before = picture(world, world.repo);
  await expect(merge(world, task, { squash })).rejects.toThrow(`${name} hook exited with code 1:\nnot so`);
  expect(picture(world, world.repo)).toEqual(before);
  expect(world.sh('git worktree list | wc -l')).toBe('2');
});

test('a generated hooks folder that only the source has guards --commit and a squash', async () => {
  const world = new World();
  const task = await world.create();
  addHook(world, 'pre-commit', 'test ! -e banned', '.husky/_');
  addHook(world, 'commit-msg', 'head -n 1 "$1" | grep -q ^feat:', '.husky/_');
  world.sh('echo "*" >.husky/_/.gitignore; git config core.hooksPath .husky/_');
  world.sh('touch banned', task.path);
  await expect(merge(world, task, { commit: 'feat: x' })).rejects.toThrow('git hooks');
  world.sh('git rm -qf banned; for n in 1 2; do touch $n; git add $n; git commit -qm $n; done', task.path);
  await expect(merge(world, task, { squash: true })).rejects.toThrow('commit-msg');
  expect((await merge(world, task, { squash: true, commit: 'feat: both' })).outcome).toBe('merged');
});

testWithGit('2.54')('a hook set in config guards a merge commit', async () => {
  const { world, task } = await diverged();
  world.sh('git config hook.no.event commit-msg; git config hook.no.command false');
  await expect(merge(world, task)).rejects.toThrow('commit-msg');
});

test('a hook that cannot run is named', async () => {
  const { world, task } = await diverged();
  addHook(world, 'post-merge', 'touch "$ROOT/ran"');
  world.sh('git switch -qc other');
  await merge(world, task);
  expect(world.notices.join()).toContain('post-merge hook did not run: main is not checked out');
  expect(world.sh('ls "$ROOT"')).not.toContain('ran');
});

test('merge.ff and mergeOptions decide the shape of a merge', async () => {
  const { world, task } = await diverged();
  world.sh('git config merge.ff only');
  await expect(merge(world, task)).rejects.toThrow('only fast-forward main');
  world.sh('git rebase -q main', task.path);
  world.sh('git config branch.main.mergeOptions "--no-ff --signoff --log --no-commit"');
  await merge(world, task);
  expect(world.sh('git log -1 --format=%B')).toBe(
    "Merge branch 'openclaw/task' into main\n\n* openclaw/task:\n  task\n\nSigned-off-by: Tester <tester@example.invalid>",
  );
  expect(world.notices.join()).toContain('merge settings: --no-commit.');
});

test('mergeOptions are read as git splits them', () => {
  const options = `-X ours --strategy-option 'a b' -s ort -Skey --squash --log=3 -s resolve`;
  expect(mergeSettings(new GitConfig([['branch.a.b.mergeoptions', options]]), 'a.b')).toMatchObject({
    strategyOptions: ['ours', 'a b'],
    signWith: 'key',
    squash: true,
    log: 3,
    unsupported: ['-sresolve'],
  });
});

testWithGit('2.44')('a strategy option is followed', async () => {
  const world = new World();
  const task = await committed(world, 'task', 'echo agent >a.txt');
  world.sh('echo user >a.txt; git commit -qam user; git config branch.main.mergeOptions -Xtheirs');
  await merge(world, task);
  expect(world.sh('cat a.txt')).toBe('agent');
});

test('merge.renormalize is followed', async () => {
  const world = new World();
  world.sh(String.raw`printf 'one\r\ntwo\r\n' >a.txt; git commit -qam crlf`);
  const task = await committed(world, 'task', String.raw`printf 'three\r\n' >>a.txt`);
  world.sh('echo "* text=auto" >.gitattributes; git add --renormalize .; git add -A; git commit -qm lf');
  expect((await merge(world, task, { dryRun: true })).outcome).toBe('conflicts');
  world.sh('git config merge.renormalize true');
  expect((await merge(world, task)).outcome).toBe('merged');
});

const sshKey = (passphrase) => `ssh-keygen -q -t ed25519 -N '${passphrase}' -f "$ROOT/key"
  git config gpg.format ssh; git config user.signingKey "$ROOT/key"
  echo "tester@example.invalid $(cat "$ROOT/key.pub")" >"$ROOT/signers"
  git config gpg.ssh.allowedSignersFile "$ROOT/signers"`;

testWith('ssh-keygen')('merge.verifySignatures lets only a signed commit in', async () => {
  const { world, task } = await diverged();
  world.sh(`${sshKey('')}; git config merge.verifySignatures true`);
  await expect(merge(world, task)).rejects.toThrow('verify signatures');
  world.sh('git commit -q --amend --no-edit -S', task.path);
  expect((await merge(world, task)).outcome).toBe('merged');
});

testWith('ssh-keygen')('a key that needs a passphrase is named as the cause', async () => {
  const { world, task } = await diverged();
  world.sh(`${sshKey('made-up words')}; git config commit.gpgSign true`);
  const locked = { hint: expect.stringContaining('passphrase') };
  await expect(merge(world, task)).rejects.toMatchObject(locked);
  world.sh('touch y', task.path);
  await expect(merge(world, task, { commit: 'y' })).rejects.toMatchObject(locked);
});

test('a signing program that waits for an answer is ended', async () => {
  const world = new World();
  world.configure('[scripts]\ntimeout_seconds = 1\n');
  const task = await committed(world, 'task', 'echo x >x');
  world.write(`${world.root}/gpg`, '#!/bin/sh\nexec sleep 600\n', 0o755);
  world.sh('git config commit.gpgSign true; git config gpg.program "$ROOT/gpg"');
  await expect(merge(world, task, { squash: true })).rejects.toThrow('signing timed out');
});
