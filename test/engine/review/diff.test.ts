import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { huge } from '../../support/huge.ts';
import { World } from '../../support/world.ts';

const byPath = ({ files }) => Object.fromEntries(files.map((file) => [file.path, file]));
const signed = ({ kind, text }) => ({ context: ' ', added: '+', deleted: '-' })[kind] + text;
const linesOf = (file) => file.hunks.flatMap(({ lines }) => lines.map(signed));

test('each scope holds its own work, as hunks and as a patch that applies', async () => {
  const world = new World();
  world.addShellAgent();
  const { key, worktree } = await world.call('sessions.create', { worktree: true, worktreeName: 'chat' });
  const { id, path } = worktree;
  const turn = (message) => world.call('sessions.send', { key, message, wait: true });
  await turn('echo 1 >first; git add first; git commit -qm first');
  world.sh('echo mine >mine', path);
  await world.call('review.done', { id });
  await turn('echo 2 >second; rm b.txt');
  const expected = [
    ['all', ['b.txt', 'first', 'mine', 'second']],
    ['uncommitted', ['b.txt', 'mine', 'second']],
    ['since-review', ['b.txt', 'second']],
    [1, ['first']],
    [2, ['b.txt', 'second']],
  ];
  for (const [scope, paths] of expected) {
    expect(Object.keys(byPath(await world.call('review.diff', { id, scope })))).toEqual(paths);
    expect(Object.keys(byPath(await world.call('worktrees.diff', { id, scope })))).toEqual(paths);
  }
  const { stdout } = await world.cli(['diff', 'chat', '--turn', '2']);
  world.write(join(world.root, 'patch'), stdout);
  expect(world.sh('git apply "$ROOT/patch"; git status --short')).toBe('D b.txt\n?? second');
  await expect(world.call('review.diff', { id, scope: 3 })).rejects.toMatchObject({ code: 'not-found' });
  expect((await world.cli(['diff', 'chat', '--turn', '2', '--uncommitted'])).code).toBe(2);

  await world.call('worktrees.remove', { id });
  for (const [scope, paths] of expected)
    expect(Object.keys(byPath(await world.call('review.diff', { id, scope })))).toEqual(paths);
});

test('what has no lines to read is described, and reading writes nothing', async () => {
  const world = new World();
  world.sh(String.raw`seq 50 >moved; echo x >kind; echo x >grows; printf 'a\nb\n' >endings; git add -A
    git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),module; git commit -qm more`);
  const { id, path } = await world.create();
  world.sh(
    String.raw`mv moved 'mo ved'; chmod +x b.txt; rm kind; ln -s /etc/passwd kind; printf 'a\r\nb' >endings
    printf 'a\0b' >binary; printf 'caf\xe9\n' >$'caf\xe9'; printf '\e[2J\n' >$'new\nline\e\u202e"'; touch empty
    ${huge('huge', 'grows')}; head -c 10000000 /dev/zero | tr '\0' x >long; git init -q nested
    git update-index --cacheinfo 160000,$(git rev-parse HEAD),module
    echo '{}' >package-lock.json; echo '// @generated' >made.ts; echo 'src/* linguist-generated' >.gitattributes
    echo d >src/c.txt`,
    path,
  );
  const objects = () => world.sh('git count-objects');
  const before = objects();
  const files = byPath(await world.call('review.diff', { id }));
  expect(files).toMatchObject({
    'mo ved': { change: 'renamed', oldPath: 'moved', hunks: [] },
    'b.txt': { oldMode: '100644', mode: '100755', hunks: [] },
    kind: { mode: '120000', added: 1, deleted: 1 },
    binary: { withheld: 'binary', sizeBytes: 3 },
    'caf\ufffd': { notUtf8: true, added: 1 },
    'new\nline\x1b\u202e"': { added: 1 },
    empty: { change: 'added', hunks: [] },
    huge: { change: 'added', withheld: 'too-large', sizeBytes: 2 ** 31 },
    grows: { change: 'modified', withheld: 'too-large' },
    long: { change: 'added' },
    nested: { withheld: 'repository' },
    module: { mode: '160000', added: 1 },
    'package-lock.json': { generated: true },
    'made.ts': { generated: true },
    'src/c.txt': { generated: true },
  });
  expect(linesOf(files.endings)).toEqual(['-a', '-b', '+a\r', '+b']);
  expect(files.endings.hunks[0].lines.at(-1).noNewline).toBe(true);
  const one = async (name) => (await world.call('review.diff', { id, paths: [name] })).files;
  expect((await one('long'))[0].hunks[0].lines).toMatchObject([{ text: 'x'.repeat(2000), cut: 9_998_000 }]);
  expect(await one('caf\ufffd')).toEqual([files['caf\ufffd']]);
  expect(objects()).toBe(before);

  fs.rmSync(join(path, 'long'));
  await world.call('worktrees.patch', { id });
  expect(world.notices.at(-1)).toMatch(/lacks grows \(2.0 GiB\), huge \(2.0 GiB\)/);
});

test('files past the limits of one answer are listed with their counts, and come when asked for', async () => {
  const world = new World();
  const { id, path } = await world.create();
  world.sh('for n in 1 2 3 4; do seq -f "%060g" 9000 >big$n; done', path);
  const { files } = await world.call('review.diff', { id, preview: true });
  expect(files.map(({ withheld, added }) => [withheld, added])).toEqual(Array(4).fill(['unloaded', 9000]));
  expect(files.flatMap(linesOf)).toHaveLength(3000);
  const [last] = (await world.call('review.diff', { id, paths: ['big4'] })).files;
  expect([last.withheld, linesOf(last).length]).toEqual([undefined, 9000]);
});

test('a conflict under way is named, and is not discarded', async () => {
  const world = new World();
  const { id, path } = await world.create();
  world.sh('echo theirs >a.txt; git commit -qam theirs');
  world.sh('echo ours >a.txt; git commit -qam ours; git merge -q main || true', path);
  const [file] = (await world.call('review.diff', { id })).files;
  expect([file.conflicted, linesOf(file)]).toEqual([true, expect.arrayContaining(['+<<<<<<< HEAD'])]);
  await expect(world.call('review.discard', { id, path: 'a.txt', version: file.version })).rejects.toThrow();
  expect(world.sh('git status --short', path)).toBe('UU a.txt');
});

test('a viewed mark outlives a commit and clears with a change, and so does a stamp', async () => {
  const world = new World();
  const { id, path } = await world.create();
  world.sh('echo 1 >a.txt', path);
  const read = () => world.call('review.diff', { id });
  await world.call('review.markViewed', { id, version: (await read()).files[0].version, viewed: true });
  world.sh('git commit -qam one', path);
  const { stamp, files } = await read();
  expect([files[0].viewed, await world.call('review.stamp', { id })]).toEqual([true, { stamp }]);
  world.sh('echo 2 >a.txt', path);
  expect((await read()).files[0].viewed).toBeUndefined();
  const finishing = world.call('review.done', { id, seen: { scope: 'all', stamp } });
  await expect(finishing).rejects.toThrow('has changed since this diff was read');
});

test('hunks and the old blob give back any file exactly', async () => {
  const world = new World();
  const line = fc.constantFrom(
    'a',
    'b',
    '',
    '-- x',
    '++ y',
    '@@ -1 +1 @@',
    'diff --git a/f b/f',
    '\\ z',
    'é\r',
  );
  const text = fc.array(line, { minLength: 1, maxLength: 40, size: 'max' });
  const pairs = fc.sample(fc.tuple(text, text), { seed: 15, numRuns: 40 });
  const write = (root, side) => {
    for (const [n, pair] of pairs.entries()) world.write(join(root, `f${n}`), `${pair[side].join('\n')}\n`);
  };
  write(world.repo, 0);
  world.sh('git add -A; git commit -qm before');
  const { id, path } = await world.create();
  write(path, 1);
  const files = byPath(await world.call('review.diff', { id }));
  for (const [n, [before, after]] of pairs.entries()) {
    const rebuilt = [...before];
    for (const { newStart, lines } of files[`f${n}`]?.hunks ?? []) {
      const side = (other) => lines.filter(({ kind }) => kind !== other).map((each) => each.text);
      expect(rebuilt.splice(newStart - 1, side('added').length, ...side('deleted'))).toEqual(side('added'));
    }
    expect(rebuilt).toEqual(after);
  }
  const { lines } = await world.call('review.lines', { id, blob: files.f0.oldBlob, start: 1, count: 100 });
  expect(lines).toEqual(pairs[0][0]);
});
