import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT } from '../support/world.ts';

const GNU_ONLY =
  /\b(sed -i |stat -c (?!.*stat -f)|date -d |touch -d (?!\d{4}-\d\d-\d\dT)|grep -\w*P|head -[cn] -\d|truncate -s|sha\d+sum|setsid \w|flock [-\d]|timeout \d+ \w|find .* -printf )/;

test('the shell scripts in tests use nothing that macOS lacks', () => {
  const files = fs
    .readdirSync(join(PROJECT, 'test'), { recursive: true, encoding: 'utf8' })
    // The sandbox, and mounting a small disk, are for Linux alone.
    .filter((path) => /\.(ts|c?js)$/.test(path) && !/sandbox|real-disk|portable/.test(path));
  const found = files.flatMap((path) =>
    fs
      .readFileSync(join(PROJECT, 'test', path), 'utf8')
      .split('\n')
      .flatMap((line, index) => (GNU_ONLY.test(line) ? `${path}:${index + 1}: ${line.trim()}` : [])),
  );
  expect(files.length).toBeGreaterThan(0);
  expect(found).toEqual([]);
});
