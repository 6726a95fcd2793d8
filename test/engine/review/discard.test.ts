import { expect, test } from 'vitest';
import { huge } from '../../support/huge.ts';
import { World } from '../../support/world.ts';

async function scene(edits) {
  const world = new World();
  world.sh(
    String.raw`seq 40 >'long file'; seq 40 | sed 's/$/\r/' >$'crlf\xe9'; seq 100 130 >old; git add -A; git commit -qm more`,
  );
  const { id, path } = await world.create();
  world.sh(edits, path);
  const shown = async (name) =>
    (await world.call('review.diff', { id })).files.find((file) => file.path === name);
  const discard = (file, hunks) =>
    world.call('review.discard', {
      id,
      path: file.path,
      oldPath: file.oldPath,
      version: file.version,
      hunks,
    });
  const state = () => world.sh('git status --short; git diff; git diff --cached; git rev-parse HEAD', path);
  return { world, id, path, shown, discard, state };
}

const EDIT = `perl -pi -e 's/^(2|30)\\b/edited $1/'`;

test('a discarded hunk leaves the files and the index, the other stays, and undo brings it back', async () => {
  const { world, id, path, shown, discard, state } = await scene(
    `${EDIT} 'long file' crlf*; git add 'long file'`,
  );
  const before = state();
  await discard(await shown('long file'), [1]);
  await discard(await shown('crlf\ufffd'), [0]);
  expect(world.sh(`grep -h edited 'long file' crlf*; git show ':long file' | grep edited`, path)).toBe(
    'edited 2\nedited 30\r\nedited 2',
  );
  await world.call('worktrees.undo', { id });
  await world.call('worktrees.undo', { id });
  expect(state()).toBe(before);
});

test("a file's whole change goes, whether new, deleted, renamed or committed", async () => {
  const { world, id, path, shown, discard } = await scene(
    `echo x >a.txt; git commit -qam x; echo new >fresh; rm b.txt; git mv old renamed`,
  );
  for (const name of ['a.txt', 'fresh', 'b.txt', 'renamed']) await discard(await shown(name));
  expect((await world.call('review.diff', { id })).files).toEqual([]);
  expect(world.sh('git status --short; git log -1 --format=%s', path)).toBe('M  a.txt\nx');
});

test('nothing is discarded that was not on the screen, or that could not be brought back', async () => {
  const { world, path, shown, discard, state } = await scene(`echo 1 >a.txt; ${huge('huge')}`);
  const stale = await shown('a.txt');
  world.sh('echo 2 >>a.txt', path);
  const before = state();
  await expect(discard(stale)).rejects.toThrow('has changed since this diff was read');
  await expect(discard(await shown('huge'))).rejects.toThrow('Nothing was discarded');
  expect(state()).toBe(before);
});
