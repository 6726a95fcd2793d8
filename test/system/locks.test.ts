import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { isLocked, tryLock } from '../../source/system/locks.ts';
import { PROJECT, World } from '../support/world.ts';

test('asking about a lock writes nothing, and leaves it as it was', () => {
  const { root } = new World();
  const path = join(root, 'locks/one');
  expect(isLocked(path)).toBe(false);
  expect(fs.existsSync(join(root, 'locks'))).toBe(false);
  const release = tryLock(path);
  expect([isLocked(path), isLocked(path), tryLock(path)]).toEqual([true, true, undefined]);
  release();
  fs.writeFileSync(path, '');
  expect(isLocked(path)).toBe(false);
  expect(fs.existsSync(path)).toBe(true);
});

test('a process that keeps asking misleads neither another that asks nor one that takes the lock', async () => {
  const world = new World();
  const path = join(world.root, 'lock');
  const contents = `import { isLocked } from './source/system/locks.ts';
    isLocked(process.argv[2]); console.log('asking'); for (;;) isLocked(process.argv[2]);`;
  const outfile = join(world.root, 'ask.mjs');
  buildSync({
    stdin: { contents, resolveDir: PROJECT },
    bundle: true,
    format: 'esm',
    platform: 'node',
    outfile,
  });
  fs.symlinkSync(join(PROJECT, 'node_modules'), join(world.root, 'node_modules'));
  fs.writeFileSync(path, '');
  const asker = spawn(process.execPath, [outfile, path]);
  world.defer(() => asker.kill('SIGKILL'));
  await once(asker.stdout, 'data');
  let wrong = 0;
  for (let round = 0; round < 2000; round++) {
    // As a holder that was killed leaves it.
    fs.writeFileSync(path, '');
    if (isLocked(path)) wrong++;
    const release = tryLock(path);
    if (release) release();
    else wrong++;
  }
  expect(wrong).toBe(0);
});
