import { expect, test } from 'vitest';
import { planExchange } from '../../../source/engine/checkout/exchange-files.ts';
import { inTrackedFolders } from '../../../source/engine/merge/letter-case.ts';
import { World } from '../../support/world.ts';

test('in a rename that changes only case, the old name goes first and brings no file', async () => {
  const world = new World();
  const staging = `${world.root}/staging`;
  // Both spellings find the new file, as where case is ignored.
  for (const name of ['A.txt', 'a.txt']) world.write(`${staging}/new/${name}`, 'new');
  const changes = [
    { path: 'A.txt', change: 'A', mode: '100644', before: { mode: '000000' } },
    { path: 'a.txt', change: 'D', mode: '000000', before: { mode: '100644' } },
  ];
  expect(await planExchange({ root: world.repo, staging }, { changes })).toEqual([
    { path: 'a.txt', isNew: false },
    { path: 'A.txt', isNew: true, digest: expect.any(String) },
  ]);
});

test('a new file takes the spelling of each tracked folder above it', () => {
  const respell = inTrackedFolders(['src/Lib/a']);
  expect(['SRC/lib/New/B', 'Other/b', 'Top'].map(respell)).toEqual(['src/Lib/New/B', 'Other/b', 'Top']);
});
