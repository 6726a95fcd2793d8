import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openStateFolder } from '../../source/store/layout.ts';
import { listTokens } from '../../source/store/tokens.ts';
import { expectSettled } from '../support/crash.ts';
import { PROJECT, World } from '../support/world.ts';

const SAMPLES = join(PROJECT, 'fixtures/formats/v1');

/** A world whose state folder and repository are the samples. */
function openSamples() {
  const world = new World();
  const read = (path) => fs.readFileSync(join(SAMPLES, path), 'latin1').replaceAll('{{ROOT}}', world.root);
  for (const path of fs.readdirSync(join(SAMPLES, 'state'), { recursive: true })) {
    if (fs.statSync(join(SAMPLES, 'state', path)).isFile())
      world.write(join(world.state, path), Buffer.from(read(`state/${path}`), 'latin1'));
  }
  const [sample, talk] = JSON.parse(read('state/registry.json')).worktrees;
  world.repo = sample.repoRoot;
  world.sh(
    `git init -q shop; cd shop; git fetch -qu "${SAMPLES}/repository.bundle" 'refs/*:refs/*'; git reset -q --hard
    git worktree add -q "${talk.path}" ${talk.branch}`,
    world.root,
  );
  return { world, read, sample, talk };
}

test('the sample snapshot is restored', async () => {
  const { world, sample } = openSamples();
  const { path } = await world.call('worktrees.restore', { id: sample.id });
  expect(world.sh('git status --short --ignored', path)).toBe(
    'UU a.txt\nMM b.txt\n?? new.txt\n!! local.ini\n!! notes/',
  );
  expect(world.sh('git show :b.txt MERGE_HEAD:a.txt; cat b.txt local.ini notes/idea', path)).toBe(
    'staged\ntheirs\nedited\nPORT=2\nidea',
  );
  expect(fs.statSync(join(path, 'new.txt')).mode & 0o777).toBe(0o600);
});

test('the registry, transcript, event log, tokens and settings are read', async () => {
  const { world, talk } = openSamples();
  expect((await world.call('state.doctor')).findings).toEqual([]);
  expect((await world.records()).map(({ name }) => name)).toEqual(['talk', 'sample']);
  expect((await world.call('sessions.list')).sessions).toMatchObject([{ key: talk.ownerId }]);
  expect((await world.call('workboard.cards.list')).cards).toMatchObject([{ title: 'Write the changelog' }]);
  expect((await world.call('events.list')).events.map(({ type }) => type)).toContain('snapshot');
  expect((await world.cli(['session', 'log', talk.ownerId])).stdout).toMatch(/^hello$/m);
  expect((await world.call('agents.available')).agents).toContainEqual(
    expect.objectContaining({ id: 'main', workspace: world.repo }),
  );
  expect((await world.call('worktrees.show', { id: (await world.create()).id })).status.port).toBe(30_010);
  expect(listTokens(openStateFolder(world.env, world.home))).toMatchObject([{ scope: 'operator.read' }]);
});

test('the checkout notes tell that an included file has changed', async () => {
  const { world, talk } = openSamples();
  world.sh('echo PORT=3 >local.ini', talk.path);
  const { status } = await world.call('worktrees.show', { id: talk.id });
  expect(status.atStake).toContain('1 changed provisioned file (local.ini)');
});

test('the record copies rebuild the registry', async () => {
  const { world, read } = openSamples();
  const file = join(world.state, 'registry.json');
  fs.rmSync(file);
  await world.call('state.doctor', { fix: true });
  expect(JSON.parse(fs.readFileSync(file, 'utf8'))).toEqual(JSON.parse(read('state/registry.json')));
});

test.each(['create', 'remove', 'restore', 'purge', 'merge'])(
  'the intent to %s is settled',
  async (operation) => {
    const { world, read } = openSamples();
    const intent = read(`intents/${operation}.json`);
    world.write(join(world.state, 'journal', `${JSON.parse(intent).entry.id}.json`), intent);
    expect(await expectSettled(world)).toHaveLength(operation === 'purge' ? 1 : 2);
    expect(world.notices).toContainEqual(expect.stringContaining(`Recovered an interrupted ${operation}`));
  },
);
