import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyTree } from '../../source/system/trees.ts';
import { simulate } from '../support/macos.ts';
import { World } from '../support/world.ts';

function scene() {
  const world = new World();
  const tools = simulate(world);
  world.sh(
    `mkdir -p from/deep; for n in 1 2 3; do echo $n >from/deep/$n; done; chmod 600 from/deep/1
    ln -s nowhere from/link; head -c 2000000 /dev/zero >from/big`,
    world.root,
  );
  const copy = (from, to) => copyTree(join(world.root, from), join(world.root, to));
  const describe = (folder) => world.sh('ls -lR . | grep -v ^total; cat deep/*', join(world.root, folder));
  return { world, tools, copy, describe };
}

test('on macOS one cp clones a folder or a big file, and none is started for a small file', async () => {
  const { world, tools, copy, describe } = scene();
  await copy('from', 'to');
  await copy('from/big', 'big');
  await copy('from/deep/2', 'small');
  expect(describe('to')).toBe(describe('from'));
  expect(world.sh('cmp big from/big; cat small', world.root)).toBe('2');
  expect(world.sh('cat cp.calls', tools).split('\n')).toEqual([
    `${world.root}/from`,
    `${world.root}/from/big`,
  ]);
  await expect(copy('from', 'to')).rejects.toMatchObject({ code: 'EEXIST' });
  expect(describe('to')).toBe(describe('from'));
});

test('a disk that cannot clone gets a whole plain copy', async () => {
  const { tools, copy, describe } = scene();
  fs.writeFileSync(join(tools, 'cp'), '#!/bin/sh\nmkdir "$3"; touch "$3/half"; exit 1\n');
  await copy('from', 'to');
  expect(describe('to')).toBe(describe('from'));
});
