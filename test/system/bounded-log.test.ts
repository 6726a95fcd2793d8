import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BoundedLog } from '../../source/system/bounded-log.ts';
import { World } from '../support/world.ts';

test('it keeps the newest items within its bound, and a follower misses none', () => {
  const path = join(new World().root, 'log');
  const log = new BoundedLog(path, 200);
  const followed = [];
  let { cursor } = log.tail();
  for (let n = 0; n < 300; n++) {
    log.append({ n });
    if (n % 7 > 0 && n < 299) continue;
    const fresh = log.since(cursor);
    followed.push(...fresh.items.map((item) => item.n));
    cursor = fresh.cursor;
  }
  expect(followed).toEqual([...Array(300).keys()]);
  expect(fs.statSync(path).size + fs.statSync(`${path}.1`).size).toBeLessThan(440);
  expect(log.tail().items.slice(-15)).toEqual([...Array(15).keys()].map((n) => ({ n: 285 + n })));
});

test('a torn line is skipped', () => {
  const path = join(new World().root, 'log');
  fs.writeFileSync(path, '{"n":1}\n{"n":\n{"n":3}\n{"n"');
  expect(new BoundedLog(path, 1000).tail().items).toEqual([{ n: 1 }, { n: 3 }]);
});
