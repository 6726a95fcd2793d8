import { expect, test } from 'vitest';
import { Git } from '../../source/git/git.ts';
import { readIndex } from '../../source/git/index-file.ts';
import { World } from '../support/world.ts';

test.each(['sha1', 'sha256'])('every flag of an index is read, in %s', async (format) => {
  const world = new World();
  world.sh(`rm -rf .git *; git init -q --object-format=${format}; mkdir deep
    touch assumed both empty skipped deep/empty deep/meant gone; echo text | tee meant >plain
    git add assumed both empty skipped deep/empty plain; git add -N meant deep/meant gone; rm gone
    git update-index --assume-unchanged assumed both; git update-index --skip-worktree skipped both
    printf '100755 %s 2\\tconflict\\n' $(git rev-parse :empty) | git update-index --index-info`);
  const index = await readIndex(Git.using(world.env).in(world.repo));
  const having = (flag) => index.filter((entry) => entry[flag]).map(({ path }) => path);
  expect(having('assumeUnchanged')).toEqual(['assumed', 'both']);
  expect(having('skipWorktree')).toEqual(['both', 'skipped']);
  expect(having('intentToAdd')).toEqual(['deep/meant', 'gone', 'meant']);
  expect(index.filter(({ stage }) => stage)).toMatchObject([
    { path: 'conflict', stage: 2, mode: '100755', id: world.sh('git rev-parse :empty') },
  ]);
});
