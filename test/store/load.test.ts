import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { expectSettled, IS_THOROUGH } from '../support/crash.ts';
import { PROJECT, World } from '../support/world.ts';

const PROCESSES = 16;
const OPERATIONS_EACH = Math.ceil((IS_THOROUGH ? 500 : 100) / PROCESSES);

test('16 processes doing mixed operations lose no record and no file', { timeout: 900_000 }, async () => {
  const world = new World();
  const outfile = join(world.root, 'worker.mjs');
  fs.symlinkSync(join(PROJECT, 'node_modules'), join(world.root, 'node_modules'));
  const entryPoints = [join(PROJECT, 'test/store/load-worker.js')];
  await build({ entryPoints, outfile, bundle: true, format: 'esm', platform: 'node', packages: 'external' });
  const shared = await world.create('shared');
  world.sh('echo shared | tee a.txt new.txt >.env', shared.path);

  const work = (_, worker) =>
    promisify(execFile)(process.execPath, [outfile, worker, OPERATIONS_EACH], { env: world.env });
  const endings = await Promise.allSettled(Array.from({ length: PROCESSES }, work));
  expect(endings.filter(({ status }) => status === 'rejected')).toEqual([]);

  const expected = [
    ...endings.flatMap(({ value }) => JSON.parse(value.stdout)),
    { ...shared, text: 'shared\n' },
  ];
  const records = await expectSettled(world);
  expect(records.map(({ id }) => id).sort()).toEqual(expected.map(({ id }) => id).sort());
  expect(world.sh('git fsck --strict --no-dangling --no-progress 2>&1')).toBe('');
  expect((await world.call('state.doctor')).findings).toEqual([]);
  for (const { id, path, text } of expected) {
    if (records.find((record) => record.id === id).removedAt) await world.call('worktrees.restore', { id });
    const files = ['a.txt', 'new.txt', '.env'].map((file) => fs.readFileSync(join(path, file), 'utf8'));
    expect(files).toEqual([text, text, text]);
  }
});
