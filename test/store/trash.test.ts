import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PLATFORMS, simulate } from '../support/macos.ts';
import { World } from '../support/world.ts';

const trashOf = (world) => fs.readdirSync(join(world.state, 'trash'));

test.each(PLATFORMS)('the next command resumes the deletions that nobody is at: %s', async (platform) => {
  const world = new World();
  simulate(world, platform);
  await world.records();
  const busy = `.coppice-trash-c@${process.pid}`;
  world.sh(
    `mkdir -p trash; cd trash
    for item in .coppice-trash-a .coppice-trash-b@$$ ${busy} "$ROOT/far" "$ROOT/kept"; do
      mkdir -p "$item/deep"; touch "$item/deep/file"
    done
    ln -s "$ROOT/kept" .coppice-trash-a/link; chmod 500 .coppice-trash-a/deep
    ln -s "$ROOT/far" .coppice-trash-d.elsewhere`,
    world.state,
  );
  await world.records();
  await expect.poll(() => trashOf(world)).toEqual([busy]);
  expect(['far', 'kept/deep/file'].map((path) => fs.existsSync(join(world.root, path)))).toEqual([
    false,
    true,
  ]);
});

test.skipIf(process.platform === 'darwin')(
  'what find fails to delete while exiting 0 is reported, and gc tries again',
  async () => {
    const world = new World();
    const find = join(simulate(world), 'find');
    await world.records();
    const working = fs.readFileSync(find);
    world.write(find, '#!/bin/sh\nexit 0\n');
    world.write(join(world.state, 'trash/.coppice-trash-a/file'), '');
    await world.records();
    await expect.poll(() => trashOf(world)).toEqual(['.coppice-trash-a@stuck']);
    expect((await world.call('state.doctor')).findings).toMatchObject([
      { problem: expect.stringContaining('could not be deleted') },
    ]);
    world.write(find, working);
    await world.call('worktrees.gc');
    await expect.poll(() => trashOf(world)).toEqual([]);
  },
);
