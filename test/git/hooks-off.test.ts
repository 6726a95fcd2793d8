import fs from 'node:fs';
import { expect, test } from 'vitest';
import { Git } from '../../source/git/git.ts';
import { testWithGit } from '../support/needs.ts';
import { World } from '../support/world.ts';

const EVENTS = ['reference-transaction', 'post-index-change', 'post-checkout', 'pre-commit', 'post-commit'];
const hook = (where, name) =>
  [
    `git config ${where} 'hook.${name}.command' 'echo "${name}" >>"$HOME/ran" #'`,
    ...EVENTS.map((event) => `git config ${where} --add 'hook.${name}.event' ${event}`),
  ].join('\n');

function ran({ home }) {
  const names = fs.existsSync(`${home}/ran`) ? fs.readFileSync(`${home}/ran`, 'utf8').trim().split('\n') : [];
  fs.rmSync(`${home}/ran`, { force: true });
  return [...new Set(names)].sort();
}

function hookedWorld() {
  const world = new World();
  world.sh(`git config extensions.worktreeConfig true; git config include.path "$HOME/included"
    git config hook.pre-commit.enabled true; git config hook.local.enabled true
    ${hook('--global', 'global')}; ${hook('--local', 'local')}; ${hook('--worktree', 'own')}
    ${hook('-f "$HOME/included"', 'Odd name=a.b')}`);
  return world;
}

testWithGit('2.54')('hooks at every level of config are off, whatever their names', async () => {
  const world = hookedWorld();
  const git = Git.using(world.env).in(world.repo);
  const work = async (git, branch) => {
    await git.text(['switch', '-qc', branch]);
    await git.text(['commit', '--allow-empty', '-qm', branch]);
    return ran(world);
  };
  expect(await work(git.withoutHooks(), 'off')).toEqual([]);
  expect(await work(git, 'on')).toEqual(['Odd name=a.b', 'global', 'local', 'own']);
});

testWithGit('2.54')('no hook in config sees a status, a diff or a snapshot', async () => {
  const world = hookedWorld();
  const { id, path } = await world.create();
  world.sh(
    `git init -q nested; cd nested; git commit -q --allow-empty -m inner; ${hook('--local', 'nested')}`,
    path,
  );
  world.write(`${path}/a.txt`, 'edited\n');
  ran(world);
  for (const method of ['show', 'diff', 'remove']) {
    await world.call(`worktrees.${method}`, { id });
    expect(ran(world), method).toEqual([]);
  }
});

test('turning hooks off starts no other process, except on git 2.54', async () => {
  const world = new World();
  const verbs = [];
  const git = Git.using(world.env, { trace: ({ args }) => verbs.push(args[0]) }).in(world.repo);
  const listing = (await git.version()).startsWith('2.54.') ? ['config'] : [];
  await git.withoutHooks().text(['status']);
  await git.withoutHooks().text(['branch', 'new']);
  expect(verbs).toEqual(['--version', 'status', ...listing, 'branch']);
});
