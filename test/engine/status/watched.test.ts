import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { embeddedClient } from '../../../source/api/embedded.ts';
import { World } from '../../support/world.ts';

const STEPS = [
  'echo x >>a.txt',
  'git checkout -q -- .',
  'git add -A',
  'git reset -q',
  'git commit -qam work --allow-empty',
  'mkdir -p new/deep notes/deep',
  'mkdir -p new/deep; echo x >>new/deep/file',
  'mkdir -p notes/deep; echo x >>notes/deep/file',
  'rm -rf new',
  'mv src old; cp -R old src; rm -r old',
  'echo x >>src/c.txt',
  'chmod +x b.txt',
  ': >.gitignore',
  'echo new >"$REPO/.git/info/exclude"',
  ': >"$REPO/.git/info/exclude"',
  'mkdir -p ~/.config/git; echo "file" >~/.config/git/ignore',
  'git -C "$REPO" update-ref refs/heads/openclaw/task main',
  'git init -q inner',
];

async function watchedWorld() {
  const world = new World();
  const { path } = await world.create();
  const seenBy = async (client) => (await client.call('worktrees.status', {})).worktrees[0].status;
  return { world, path, seenBy };
}

test('a service that is asked often says just what a new one does, whatever changed', async () => {
  const { world, path, seenBy } = await watchedWorld();
  for (const step of fc
    .sample(fc.constantFrom(...STEPS.slice(0, -1)), { seed: 17, numRuns: 45 })
    .concat(STEPS)) {
    await seenBy(world.client);
    world.sh(step, path);
    expect(await seenBy(world.client), step).toEqual(await seenBy(embeddedClient(world.service())));
  }
});

test.runIf(process.platform === 'linux')(
  'an unchanged checkout is not read again, whatever goes on in an ignored folder or locks its index',
  async () => {
    const { world, path, seenBy } = await watchedWorld();
    world.env.COPPICE_DEBUG = '1';
    const client = embeddedClient(world.service());
    const looks = () =>
      fs.readFileSync(join(world.state, 'debug.log'), 'utf8').split('git status ').length - 1;
    world.write(join(path, 'node_modules/a/index.js'), '');
    for (let look = 0; look < 2; look++) await seenBy(client);
    for (let file = 0; file < 100; file++) world.write(join(path, `node_modules/a/${file}.js`), '');
    world.sh('cd "$(git rev-parse --git-dir)"; touch index.lock; rm index.lock', path);
    expect([(await seenBy(client)).state, looks()]).toEqual(['clean', 2]);
    world.write(join(path, 'src/c.txt'), 'C\n');
    expect([(await seenBy(client)).state, looks()]).toEqual(['dirty', 3]);
  },
);
