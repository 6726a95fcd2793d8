import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serve } from '../support/gateway.ts';
import { World } from '../support/world.ts';

test('a reader reads a review, a writer comments, and neither learns of files outside it', async () => {
  const world = new World();
  const { id, path } = await world.create();
  world.sh(
    'echo new >>a.txt; echo secret >.env; echo secret >"$ROOT/outside"; ln -s "$ROOT" out; ln -s "$ROOT/outside" link',
    path,
  );
  const gateway = await serve(world);
  const holding = async (scope) => gateway.client({ token: await gateway.tokenFor(`operator.${scope}`) });
  const [reader, writer] = [await holding('read'), await holding('write')];
  const failure = (client, name, params) => client.call(name, { id, ...params }).catch(({ code }) => code);

  const comment = (file) => failure(writer, 'comments.add', { file, line: 1, text: 'Why?' });
  for (const file of ['.env', 'out/outside', 'out/absent']) expect(await comment(file)).toBe('not-found');
  for (const file of ['../x', join(world.root, 'outside'), '.git'])
    expect(await comment(file)).toBe('invalid-params');
  expect((await comment('link')).code).toEqual([join(world.root, 'outside')]);

  const { files } = await reader.call('review.diff', { id });
  const { lines } = await reader.call('review.lines', { id, blob: files[0].oldBlob, start: 2, count: 5 });
  expect([files.map((file) => file.path), lines]).toEqual([
    ['a.txt', 'link', 'out'],
    ['two', 'three'],
  ]);
  expect((await reader.call('comments.list', { id })).comments).toHaveLength(1);
  expect((await reader.call('review.diff', { id, paths: ['.env', 'out/outside'] })).files).toEqual([]);
  expect(await failure(reader, 'review.lines', { blob: 'HEAD:a.txt', start: 1, count: 1 })).toBe(
    'invalid-params',
  );
  for (const name of ['review.diff', 'review.stamp', 'comments.list', 'worktrees.patch']) {
    const answer = (file) => reader.call(name, { id: join(path, file) });
    expect(await answer('out/absent')).toEqual(await answer('out/outside'));
  }
  expect(await failure(reader, 'comments.add', { file: 'a.txt', line: 1, text: 'x' })).toBe('forbidden');
  expect(await failure(writer, 'review.discard', { path: 'a.txt', version: files[0].version })).toBe(
    'forbidden',
  );
});
