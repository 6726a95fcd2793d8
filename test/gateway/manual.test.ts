import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SERVED_METHODS } from '../../source/api/methods.ts';
import { BROADCASTS } from '../../source/gateway/protocol.ts';
import { PROJECT } from '../support/world.ts';

test('docs/gateway.md lists every method with its scope, and every event', () => {
  const page = fs.readFileSync(join(PROJECT, 'docs/gateway.md'), 'utf8');
  const rows = Object.entries(SERVED_METHODS).map(
    ([name, { scope }]) => `| \`${name}\` | ${scope.split('.')[1]}`,
  );
  const events = BROADCASTS.map((event) => `\`${event}\``);
  expect([...rows, ...events].filter((text) => !page.includes(text))).toEqual([]);
});
