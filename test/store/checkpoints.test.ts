import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectSettled } from '../support/crash.ts';
import { PROJECT, World } from '../support/world.ts';

const SAMPLES = join(PROJECT, 'fixtures/formats/v2/checkpoints');

test('the sample history is listed, undone and rewound, and the sample intent is taken back', async () => {
  const world = new World();
  world.repo = join(world.root, 'shop');
  world.sh(
    `git init -q shop; cd shop; git fetch -qu "${SAMPLES}/repository.bundle" 'refs/*:refs/*'; git reset -q --hard`,
    world.root,
  );
  const { id, path, repoFingerprint } = await world.create();
  const read = (name) =>
    fs
      .readFileSync(join(SAMPLES, name), 'utf8')
      .replaceAll('{{ROOT}}', world.root)
      .replaceAll('{{ID}}', id)
      .replaceAll('{{FINGERPRINT}}', repoFingerprint);
  const status = () => world.sh('git log --format=%s; git status --short', path);
  world.sh(`git update-ref refs/coppice/checkpoints/${id} refs/sample`);
  world.write(join(world.state, 'checkpoints', id, 'history.json'), read('history.json'));

  const { turns } = await world.call('worktrees.turns', { id });
  expect(turns.map(({ files }) => files)).toEqual([['a.txt', 'new.txt'], ['a.txt']]);
  await world.call('worktrees.undo', { id });
  expect(status()).toBe('mine\nfirst\nUU a.txt\n?? new.txt');
  expect(world.sh('git show MERGE_HEAD:a.txt', path)).toBe('side');
  expect(fs.statSync(join(path, 'new.txt')).mode & 0o777).toBe(0o600);
  await world.call('worktrees.rewind', { id, to: 1 });
  expect(status()).toBe('mine\nfirst\n?? new.txt');

  // As if a rewind had died just after it moved the branch.
  world.sh('git reset -q --soft main', path);
  fs.mkdirSync(JSON.parse(read('intent.json')).sides[0].gitStaging);
  world.write(join(world.state, 'journal', `${id}.json`), read('intent.json'));
  await expectSettled(world);
  expect(status()).toBe('mine\nfirst\n?? new.txt');
});
