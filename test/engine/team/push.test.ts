import { expect, test } from 'vitest';
import { colleague, onOrigin, refusal } from '../../support/colleague.ts';
import { committed } from '../../support/committed.ts';
import { World } from '../../support/world.ts';

async function withTopic(prepare = 'true') {
  const world = new World();
  world.sh(prepare);
  world.addOrigin();
  const { id, path } = await committed(world, 'task', 'echo x >x', { branch: 'topic' });
  return { world, path, push: (params = {}) => world.call('worktrees.push', { id, ...params }) };
}

test("a rewritten branch replaces its own commits, and never a colleague's", async () => {
  const { world, path, push } = await withTopic();
  world.sh('git push -q origin topic; git commit -q --amend -m reworded; touch more', path);
  expect((await refusal(push())).code).toBe('uncommitted');
  expect(await push({ commit: 'More' })).toEqual({
    remote: 'origin',
    branch: 'topic',
    commit: world.sh('git rev-parse topic'),
  });
  expect(world.sh('git rev-parse --abbrev-ref @{u}', path)).toBe('origin/topic');
  colleague(world, 'topic', 'touch theirs');
  // Neither unfetched, nor fetched, nor looked at.
  for (const step of ['true', 'git fetch -q', 'git switch -qd origin/topic; git switch -q topic']) {
    world.sh(`git commit -q --amend -m "${step}"; ${step}`, path);
    expect((await refusal(push())).text).toMatch(/never had.*"theirs".*git pull/);
  }
  expect(onOrigin(world, 'git log --format=%s topic')).toBe('theirs\nMore\nreworded\nfirst');
});

test("the advice for a colleague's commit copies none of the target's onto the branch", async () => {
  const { world, path, push } = await withTopic();
  await push();
  colleague(world, 'topic', 'touch theirs');
  expect((await refusal(push())).text).toContain('git pull --rebase origin topic');
  const main = colleague(world, 'main', 'touch newer');
  await world.call('worktrees.sync', { id: 'task' });
  world.sh(/"(git pull .*?)"/.exec((await refusal(push())).text)[1], path);
  await push();
  expect(onOrigin(world, 'git merge-base main topic')).toBe(main);
});

test("it goes to a fork's remote, and to a remote's address for pushing", async () => {
  const { world, path, push } = await withTopic();
  world.sh(`git init -q --bare "$ROOT/fork.git"; git remote add fork "$ROOT/origin.git"
    git remote set-url --push fork "$ROOT/fork.git"; git config remote.pushDefault fork`);
  await push();
  world.sh('git commit -q --amend -m reworded', path);
  const { remote, commit } = await push();
  expect([
    remote,
    world.sh('git -C "$ROOT/fork.git" rev-parse topic'),
    onOrigin(world, 'git branch'),
  ]).toEqual(['fork', commit, '* main']);
});

test('each thing that can stop a push is named, with the next step', async () => {
  const { world, path, push } = await withTopic('echo secret >.env; echo .env >.worktreeinclude');
  const script = (file, body) => world.write(file, `#!/bin/sh\n${body}\nexit 1\n`, 0o755);
  const told = async () => (await refusal(push())).text;
  script(`${world.root}/origin.git/hooks/pre-receive`, 'echo protected branch >&2');
  expect(await told()).toMatch(/origin refused topic.*protected branch.*another name/s);
  script(`${world.repo}/.git/hooks/pre-push`, 'echo 3 tests failed');
  expect(await told()).toMatch(/pre-push hook failed.*3 tests failed/s);
  world.sh('git add -f .env; git commit -qm oops; git rm -q --cached .env; git commit -qm mend', path);
  expect(await told()).toMatch(/only provisioned for it: \.env/);
  world.sh('git remote set-url origin "$ROOT/gone"');
  expect(await told()).toMatch(/origin cannot be reached.*Check the connection/s);
  // This stands in for ssh, so no host is asked.
  script(
    `${world.root}/ssh`,
    'test "$SSH_ASKPASS_REQUIRE" = never && echo "git@host: Permission denied (publickey)." >&2',
  );
  world.sh('git config core.sshCommand "$ROOT/ssh"; git remote set-url origin host.invalid:repo');
  expect(await told()).toMatch(/passphrase.*ssh-add/s);
  script(`${world.root}/ssh`, 'exec sleep 600');
  world.configure('[create]\nfetch_timeout_seconds = 0.2');
  expect(await told()).toContain('no answer in 0.2 s');
  expect(onOrigin(world, 'git branch')).toBe('* main');
});
