import fs from 'node:fs';
import { expect } from 'vitest';
import { succeeds, testWith } from '../../../support/needs.ts';
import { openSession } from '../scripted.ts';
import { commit, hasSandbox, sandboxedWorld, test } from './sandboxed.ts';

const SET_ASIDE = "git for-each-ref --format='%(refname:lstrip=4) %(subject)' refs/sandboxed";

async function start(prepare = ':') {
  const world = sandboxedWorld();
  world.sh(prepare);
  const session = await openSession(world);
  return { world, session, inside: (script) => world.sh(script, session.worktree.path) };
}

test('commits, the reflog and staged work come out, turn after turn', async () => {
  const { session, inside } = await start();
  expect(await session.send(`${commit('one')}; git gc -q`)).toMatchObject({ exit: 'success', agent: '' });
  await session.send(`${commit('two')}; git commit -q --amend -m amended; echo staged >a.txt; git add a.txt`);
  expect(inside('git log --format=%s; git status --porcelain; git show :a.txt')).toBe(
    'amended\none\nfirst\nM  a.txt\nstaged',
  );
  expect(inside('git log -g --format=%s')).toContain('two');
  expect(inside('git branch --show-current; git fsck --no-dangling 2>&1')).toBe(session.worktree.branch);
});

test('a commit of many files comes out as a pack', async () => {
  const { session, inside } = await start();
  await session.send(`for n in $(seq 150); do echo $n >$n; done; ${commit('many')}`);
  expect(inside('git fsck --no-dangling 2>&1; git status --porcelain; git count-objects -v')).toMatch(
    /^count.*packs: 1/s,
  );
});

test('a rebase that is paused in one turn can be finished in the next', async () => {
  const { world, session, inside } = await start();
  world.sh('echo theirs >a.txt; git commit -qam theirs');
  await session.send('echo ours >a.txt; git commit -qam ours; git rebase main');
  expect(inside('git status')).toContain('rebase in progress');
  await session.send('echo both >a.txt; git add a.txt; git rebase --continue');
  expect(inside('git log --format=%s; git branch --show-current')).toBe(
    `ours\ntheirs\nfirst\n${session.worktree.branch}`,
  );
  expect(inside('git status')).not.toContain('rebase');
});

test('no other branch moves, and what the agent put on one is set aside', async () => {
  const { world, session, inside } = await start('git branch other');
  const turn =
    await session.send(`git branch -qD other; git tag v1; git checkout -q --ignore-other-worktrees main
    ${commit('sneaky')}; echo edit >b.txt; git stash -qm saved`);
  expect(world.sh('git log --format=%s main other; git tag')).toBe('first');
  expect(world.sh(SET_ASIDE)).toMatch(/^heads\/main sneaky\nstash\/\w+ On main: saved$/);
  expect(turn.system).toContain('may move only its own branch');
  expect(inside('git branch --show-current; git log -1 --format=%s; git status --porcelain')).toBe('sneaky');
});

test('a commit made outside during the turn is not overwritten', async () => {
  const { world, session, inside } = await start();
  const turn = session.send(`${commit('agent')}; echo ready; until [ -e go.log ]; do sleep 0.05; done`);
  await expect.poll(session.said).toContain('ready');
  inside('git commit -q --allow-empty -m person; touch go.log');
  expect((await turn).system).toContain('changed from outside');
  expect(inside('git log -1 --format=%s')).toBe('person');
  expect(world.sh(SET_ASIDE)).toBe(`heads/${session.worktree.branch} agent`);
});

test('a stopped turn keeps its commits', async () => {
  const { world, session, inside } = await start();
  const turn = session.send(
    `${commit('new')}; touch "$(git rev-parse --git-dir)/index.lock"; echo ready; sleep 600`,
  );
  await expect.poll(session.said).toContain('ready');
  await world.call('sessions.stop', { key: session.key });
  await turn;
  expect(inside('git add -A; git log -1 --format=%s')).toBe('new');
});

test('the agent dies with Coppice, and its commits are taken in afterwards', async () => {
  const { world, session, inside } = await start();
  const script = `${commit('new')}; exec 9>held.log; flock 9; echo ready; sleep 600`;
  const { child, finished } = world.start(['session', 'send', session.key, script]);
  await expect.poll(session.said).toContain('ready');
  child.kill('SIGKILL');
  await finished;
  inside('flock -w 60 held.log true');
  await world.records();
  expect(inside('git log -1 --format=%s; git status --porcelain')).toBe('new');
});

test('a git folder that the agent has wrecked is kept, and the worktree stays sound', async () => {
  const { world, session, inside } = await start();
  await expect(
    session.send(`${commit('new')}; echo junk >"$(git rev-parse --git-dir)/HEAD"`),
  ).rejects.toThrow(/could not be taken in/);
  expect(inside('git status --porcelain')).toBe('?? new.txt');
  expect(fs.readdirSync(`${world.state}/rescued`)).toHaveLength(1);
});

test('an object under a false name does not get in', async () => {
  const { world, session } = await start();
  const victim = world.sh('echo true | git hash-object --stdin');
  const at = (id) => `"$objects/$(echo ${id} | sed 's|..|&/|')"`;
  await session.send(`objects=$(git rev-parse --git-path objects); id=$(echo false | git hash-object -w --stdin)
    mkdir -p "$objects/${victim.slice(0, 2)}"; mv ${at('$id')} ${at(victim)}`);
  expect(world.sh(`git cat-file -e ${victim} || echo absent; git fsck --no-dangling 2>&1`)).toBe('absent');
});

test('a repository that borrows its objects works', async () => {
  const { session, inside } = await start(
    'cd "$ROOT"; mv "$REPO" lender; git clone -q --shared lender "$REPO"',
  );
  expect(await session.send(commit('new'))).toMatchObject({ exit: 'success', agent: '' });
  expect(inside('git log --format=%s')).toBe('new\nfirst');
});

testWith('bubblewrap and git-lfs', hasSandbox && succeeds('git lfs version'))(
  'LFS objects can be read, and new ones come out',
  async () => {
    const { session, inside } = await start(
      'git lfs install; git lfs track "*.bin"; echo old >old.bin; git add -A; git commit -qm lfs',
    );
    const turn = await session.send(
      `rm old.bin; git checkout -q old.bin; cat old.bin; echo new >new.bin; ${commit('new')}`,
    );
    expect(turn).toMatchObject({ exit: 'success', agent: 'old\n' });
    expect(inside('rm new.bin; git checkout -q new.bin; cat new.bin; git show HEAD:new.bin')).toMatch(
      /^new\nversion /,
    );
  },
);

test('a switch to a remote branch works, though git writes its config for that', async () => {
  const { world, session, inside } = await start();
  world.addOrigin();
  const config = world.sh('cat .git/config');
  const turn = await session.send(`set -e; git checkout -qb fix origin/main; ${commit('work')}`);
  expect(turn.exit).toBe('success');
  expect(inside('git log --format=%s; git status --porcelain')).toBe('work\nfirst');
  expect(world.sh('cat .git/config')).toBe(config);
});

test('the warning of a stash gives the command that applies it', async () => {
  const { session, inside } = await start();
  const { system } = await session.send('echo stashed >a.txt; git stash -q');
  await session.send(/git stash apply \S+/.exec(system)[0]);
  expect(inside('cat a.txt')).toBe('stashed');
});

test('no submodule is cloned into the stand-in, where its commits would be lost', async () => {
  const { session, inside } = await start(
    'git submodule -q add "$REPO" lib; git commit -qm lib; git submodule -q deinit lib',
  );
  const turn = await session.send('git submodule update --init');
  expect(turn).toMatchObject({ exit: 'error', agent: expect.stringContaining('Read-only file system') });
  expect(inside('git status --porcelain; ls -A lib')).toBe('');
});
