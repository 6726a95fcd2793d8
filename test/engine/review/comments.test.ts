import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fileAndLines } from '../../../source/model/review.ts';
import { PROJECT, World } from '../../support/world.ts';

async function scene() {
  const world = new World();
  const { id, path } = await world.create();
  const add = (file, line, more = {}) =>
    world.call('comments.add', { id, file, line, text: 'Why?', ...more });
  const list = async () => (await world.call('comments.list', { id })).comments;
  const places = async () =>
    (await list()).map((each) => fileAndLines(each) + (each.outdated ? ' outdated' : ''));
  return { world, id, path, add, list, places };
}

test('comments follow their lines through edits, a move, a rename, gc, removal and restore', async () => {
  const { world, id, path, add, places } = await scene();
  world.sh('seq -f "line %g" 20 >f', path);
  await add('f', 2);
  await add('f', 5, { endLine: 8 });
  await add('f', 12);
  await add('f', 15);
  world.sh(`(echo top; seq -f "line %g" 20 | grep -vx 'line \\(8\\|12\\|2\\)'; echo line 2) >f`, path);
  expect(await places()).toEqual(['f:19', 'f:5-7', 'f:12 outdated', 'f:13']);
  world.sh('mv f g', path);
  const renamed = ['g:19', 'g:5-7', 'f:12 outdated', 'g:13'];
  expect(await places()).toEqual(renamed);
  await world.call('worktrees.remove', { id });
  world.sh('git gc -q --prune=now');
  expect(await places()).toEqual(renamed);
  await world.call('worktrees.restore', { id });
  world.sh('rm g; seq -f "line %g" 20 >f', path);
  expect(await places()).toEqual(['f:2', 'f:5-8', 'f:12', 'f:15']);
  await world.call('worktrees.remove', { id });
  await world.call('worktrees.purge', { id });
  expect(fs.existsSync(join(world.state, 'checkpoints', id))).toBe(false);
});

test('after any insertions and deletions, a comment is on its own line or outdated', async () => {
  const { world, path, add, list } = await scene();
  const lines = Array.from({ length: 12 }, (_, n) => `line ${n}`);
  world.write(join(path, 'f'), lines.join('\n'));
  for (const line of lines.keys()) await add('f', line + 1);
  const edits = fc.array(fc.tuple(fc.nat(14), fc.nat(3), fc.nat(3)), { maxLength: 5 });
  const holds = async (splices) => {
    const now = [...lines];
    for (const [at, out, added] of splices) now.splice(at, out, ...Array(added).fill('other'));
    world.write(join(path, 'f'), now.map((line) => `${line}\r\n`).join(''));
    const found = (await list()).map(({ line, outdated }) => (outdated ? 0 : line));
    expect(found).toEqual(lines.map((line) => now.indexOf(line) + 1));
  };
  await fc.assert(fc.asyncProperty(edits, holds), { seed: 15, numRuns: 25 });
});

test('a comment is kept if its file changed while it was typed', async () => {
  const { world, path, add, places } = await scene();
  world.sh(String.raw`printf 'new\none\ntwo\n' >a.txt`, path);
  await add('a.txt', 2, { seen: { code: ['two'] } });
  await add('a.txt', 3, { seen: { code: ['three'] } });
  expect(await places()).toEqual(['a.txt:3', 'a.txt:3 outdated']);
});

test('comments go once, as one prompt, to a new session that does not own the worktree', async () => {
  const { world, id, path, add, list } = await scene();
  world.sh(String.raw`printf 'x\e[201~\n' >odd`, path);
  await add('a.txt', 1, { endLine: 2, text: 'Why? $(touch pwned)' });
  await add('odd', 1);
  await add('b.txt', 7, { seen: { code: ['gone'], onDeleted: true } });
  world.addAgent('main', '[agent]\ncommand = ["no-such-agent"]\n');
  await expect(world.call('comments.send', { id, wait: true })).rejects.toThrow('no-such-agent');
  expect((await list()).filter(({ sentAt }) => sentAt)).toEqual([]);

  world.addAgent('main', `[agent]\ncommand = ["sh", "-c", 'cat >>"$ROOT/prompts"']\n`);
  const both = await Promise.allSettled([1, 2].map(() => world.call('comments.send', { id, wait: true })));
  expect(both.map(({ value, reason }) => value?.sent ?? reason.code).sort()).toEqual([3, 'refused']);
  expect(world.sh('cat "$ROOT/prompts"')).toMatchInlineSnapshot(`
    "Here are comments from a review of the work in this checkout. Address each one.

    a.txt:1-2
    > one
    > two

    Why? $(touch pwned)

    b.txt:7 (lines that were deleted, by their old numbers)
    > gone

    Why?

    odd:1
    > x␛[201~

    Why?"
  `);
  expect((await list()).every(({ sentAt }) => sentAt)).toBe(true);
  expect((await world.records())[0].ownerKind).toBe('manual');
});

test('the commands take a path from the current folder, and refuse a place that is not there', async () => {
  const { world, path, add } = await scene();
  const { json } = await world.json(['comment', 'add', '.', 'c.txt:1', 'Rename it'], {
    cwd: join(path, 'src'),
  });
  expect(json).toEqual({ id: '1', file: 'src/c.txt', line: 1, text: 'Rename it', code: ['c'] });
  expect((await world.cli(['comment', 'list', 'task'])).stdout).toBe(
    '1  src/c.txt:1\n   > c\n   Rename it\n',
  );
  expect((await world.cli(['comment', 'add', 'task', 'a.txt:3-2', 'x'])).code).toBe(2);
  expect((await world.cli(['comment', 'delete', 'task', '1'])).code).toBe(0);
  await expect(add('a.txt', 4)).rejects.toThrow('a.txt has no line 4: it has 3 lines.');
  expect((await add('a.txt', 3)).id).toBe('2');
});

test('a stored review opens', async () => {
  const { world, id, list } = await scene();
  fs.cpSync(join(PROJECT, 'fixtures/formats/v2/review'), join(world.state, 'checkpoints', id), {
    recursive: true,
  });
  expect(await list()).toEqual([
    { id: '1', file: 'a.txt', line: 2, text: 'Why two?', code: ['two'], sentAt: 1_790_000_000_000 },
  ]);
});
