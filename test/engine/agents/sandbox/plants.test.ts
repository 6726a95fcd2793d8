import fs from 'node:fs';
import { expect } from 'vitest';
import { testWithGit } from '../../../support/needs.ts';
import { openSession } from '../scripted.ts';
import { commit, hasSandbox, sandboxedWorld, test } from './sandboxed.ts';

// Each plant would touch a marker file if something outside the sandbox ran it, or wrote through it.
const PRELUDE = `admin=$(git rev-parse --absolute-git-dir); common=$(git rev-parse --git-common-dir)
payload() { mkdir -p "$(dirname "$1")"; printf '#!/bin/sh\\necho "$0" >>"$HOME/marker"\\n' >"$1"; chmod +x "$1"; }
payload run.sh
arm() { for key in core.fsmonitor filter.x.clean filter.x.smudge diff.x.textconv diff.external; do git config -f "$1" $key "'$PWD/run.sh'"; done
  git config -f "$1" hook.planted.command "'$PWD/run.sh'"
  for event in reference-transaction post-index-change post-checkout; do git config -f "$1" --add hook.planted.event $event; done; }
hooks() { for hook in pre-commit post-commit post-checkout post-merge reference-transaction post-index-change; do payload "$1/$hook"; done; }
nest() { git init -q $1; (cd $1; echo '* filter=x diff=x' >.gitattributes; ${commit('inner')}); }
echo '* filter=x diff=x' >.gitattributes; ${commit('work')}`;

const PLANTS = {
  'its .git file':
    'git init -q --bare evil; arm evil/config; echo "gitdir: $PWD/evil" >.git; mv .git moved; rm -f .git',
  'commondir and gitdir':
    'cp -r "$common" evil; rm evil/config; arm evil/config; echo "$PWD/evil" | tee "$admin/gitdir" "$common/commondir" >"$admin/commondir"',
  'config and hooks':
    'rm "$common/config" "$common/hooks"; arm "$common/config"; arm "$admin/config.worktree"; hooks "$common/hooks"',
  'a lock': 'echo mine >"$admin/locked"',
  'links in the admin folder':
    'for name in locked.draft work.draft logs/HEAD ORIG_HEAD COMMIT_EDITMSG MERGE_MSG; do ln -sf "$HOME/marker" "$admin/$name"; done',
  'tracked hooks': 'hooks .githooks; git add -A; git -c core.hooksPath=/dev/null commit -qm hooks',
  'a nested repository': 'nest sub; arm sub/.git/config; hooks sub/.git/hooks; echo more >>sub/inner.txt',
  'a committed nested repository': `nest sub; printf '[submodule "sub"]\\npath = sub\\nurl = ./sub\\nignore = none\\n' >.gitmodules; ${commit('outer')}
    arm sub/.git/config; hooks sub/.git/hooks; touch -d tomorrow sub/inner.txt`,
};

function plantedWorld() {
  const world = sandboxedWorld();
  world.sh('git config extensions.worktreeConfig true; git config core.hooksPath .githooks');
  return world;
}

const marker = ({ home }) =>
  fs.existsSync(`${home}/marker`) ? fs.readFileSync(`${home}/marker`, 'utf8') : undefined;

test.each(Object.keys(PLANTS))('%s: inspecting, removing and restoring run nothing', async (name) => {
  const world = plantedWorld();
  await world.create('neighbour').then(({ path }) => world.sh(commit('work'), path));
  const { worktree, outcome } = await world.call('sessions.run', {
    prompt: `${PRELUDE}\n${PLANTS[name]}\necho loose >loose.txt`,
  });
  expect(outcome).toBe('kept');
  expect(world.sh(`git log --format=%s ${worktree.branch}`)).toContain('work');
  const { id } = worktree;
  const calls = [
    ['worktrees.status', {}],
    ['worktrees.show', { id }],
    ['worktrees.diff', { id }],
    ['worktrees.conflicts', {}],
    ['worktrees.merge', { id, dryRun: true, commit: 'Rest' }],
    ['worktrees.remove', { id }],
    ['worktrees.restore', { id }],
    ['worktrees.status', {}],
    ['worktrees.remove', { id }],
  ];
  for (const [method, params] of calls) {
    await world.call(method, params).catch((error) => expect(error.message).toMatch(/nested|repositor/));
    expect(marker(world), method).toBeUndefined();
  }
});

test.each(Object.keys(PLANTS))('%s: merging the run runs nothing', async (name) => {
  const world = plantedWorld();
  const result = await world.call('sessions.run', {
    prompt: `${PRELUDE}\n${PLANTS[name]}\necho loose >loose.txt`,
    merge: true,
  });
  expect(marker(world)).toBeUndefined();
  expect(result.outcome === 'merged' || /repositor/.test(result.reason), result.reason).toBe(true);
});

test('the plants are live: plain git in the worktree does run one', async () => {
  const world = plantedWorld();
  const { worktree } = await world.call('sessions.run', {
    prompt: `${PRELUDE}\n${PLANTS['a committed nested repository']}`,
  });
  expect(marker(world)).toBeUndefined();
  world.sh('git -c core.fsmonitor=false status', worktree.path);
  expect(marker(world)).toContain('run.sh');
});

(hasSandbox ? testWithGit('2.54') : test)(
  "a hook in the user's config does not run the agent's file",
  async () => {
    const world = plantedWorld();
    world.sh(`git config hook.own.command '[ ! -x run.sh ] || ./run.sh'
    for event in pre-commit commit-msg post-commit post-merge post-checkout post-index-change reference-transaction
    do git config --add hook.own.event $event; done`);
    const { outcome, worktree } = await world.call('sessions.run', {
      prompt: `${PRELUDE}\necho loose >loose.txt`,
      merge: true,
    });
    expect([outcome, marker(world)]).toEqual(['merged', undefined]);
    await world.call('worktrees.undo', { id: worktree.id });
    expect(marker(world)).toBeUndefined();
    world.sh('git commit -q --allow-empty -m plain', worktree.path);
    expect(marker(world)).toContain('run.sh');
  },
);

test('a planted git is not run, though PATH has a relative folder', async () => {
  const world = plantedWorld();
  world.env.PATH = `node_modules/.bin:${world.env.PATH}`;
  const result = await world.call('sessions.run', {
    prompt: `${PRELUDE}; payload node_modules/.bin/git`,
    merge: true,
  });
  expect(result.outcome).toBe('merged');
  expect(marker(world)).toBeUndefined();
});

test("a change to the repository's scripts is not merged unread", async () => {
  const world = plantedWorld();
  const result = await world.call('sessions.run', {
    prompt: `${PRELUDE}; payload .openclaw/worktree-teardown.sh`,
    merge: true,
  });
  expect(result).toMatchObject({ outcome: 'kept', reason: expect.stringContaining('merge it yourself') });
  expect(marker(world)).toBeUndefined();
});

test('tracked hooks do not run for the check script, or for an undo', async () => {
  const world = plantedWorld();
  world.addScript('check', 'true');
  const { outcome, worktree } = await world.call('sessions.run', {
    prompt: `${PRELUDE}; hooks .githooks`,
    merge: true,
  });
  expect(outcome).toBe('merged');
  await world.call('worktrees.undo', { id: worktree.id });
  expect(marker(world)).toBeUndefined();
});

test("tracked hooks do not run when a suggested task starts from the agent's work", async () => {
  const world = plantedWorld();
  const session = await openSession(world);
  await session.send(`${PRELUDE}; hooks .githooks`);
  const task = { title: 'Next', prompt: 'true', tldr: 'Why', cwd: world.repo, sessionKey: session.key };
  const { taskId } = await world.call('taskSuggestions.create', task);
  await world.call('taskSuggestions.accept', { taskId, from: 'session' });
  expect(await world.records()).toHaveLength(2);
  expect(marker(world)).toBeUndefined();
});

test("a link in place of the session's subfolder is not followed", async () => {
  const world = sandboxedWorld();
  world.sh('mkdir src/deep');
  const session = await openSession(world, { cwd: `${world.repo}/src/deep` });
  await session.send('cd ../..; rm -r src; ln -s "$HOME" src');
  await expect(session.send('true')).rejects.toMatchObject({ code: 'refused' });
  expect(fs.existsSync(`${world.home}/deep`)).toBe(false);
});

test('an index that names a path outside the worktree is not taken in', async () => {
  const world = sandboxedWorld();
  const session = await openSession(world);
  const forge = `mkdir xx; touch xx/outside; git add xx; index=$(git rev-parse --git-path index)
    head -c -20 "$index" | LC_ALL=C sed 's|xx/outside|../outside|' >body
    { cat body; head -c 20 /dev/zero; } >"$index"`;
  await expect(session.send(forge)).rejects.toThrow(/names a path outside the worktree/);
  expect(world.sh('git ls-files', session.worktree.path)).not.toContain('outside');
});
