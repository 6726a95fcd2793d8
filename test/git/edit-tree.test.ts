import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editTree } from '../../source/git/edit-tree.ts';
import { Git } from '../../source/git/git.ts';
import { editIndex, MODE, readTree, withScratchIndex, writeTree } from '../../source/git/index-file.ts';
import { foldersOf } from '../../source/system/raw-path.ts';
import { World } from '../support/world.ts';

// Git sorts a folder "a" between the files "a.b" and "a0".
const name = fc.constantFrom('a', 'a', 'a', 'a.b', 'a0', 'x missing\n\xff');
const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join('/'));
const edits = fc.record({
  remove: fc.array(path),
  set: fc.array(fc.record({ path, mode: fc.constantFrom(...Object.values(MODE)) })),
});

test.each(['sha1', 'sha256'])('a tree is edited as an index would be, in %s', async (format) => {
  const world = new World();
  world.sh(`rm -rf .git *; git init -q --object-format=${format}`);
  const [empty, id] = ['git mktree </dev/null', 'git hash-object -w .gitignore'].map((line) =>
    world.sh(line),
  );
  const scratch = fs.mkdtempSync(join(world.root, 'é "scratch'));
  const git = withScratchIndex(Git.using(world.env).in(world.repo), scratch);
  let tree = empty;
  for (const { set, remove } of fc.sample(edits, { seed: 1, numRuns: 20 })) {
    const folders = foldersOf(set.map((item) => item.path));
    const asked = {
      remove: remove.map((gone) => ({ path: gone, id })),
      set: set.filter((item) => !folders.has(item.path)).map((item) => ({ ...item, id })),
    };
    const edited = await editTree(git, scratch, tree, asked);
    await readTree(git, tree);
    await editIndex(git, asked);
    expect(edited).toBe(await writeTree(git));
    tree = edited;
  }
  await expect(editTree(git, scratch, '1'.repeat(id.length), { remove: [{ path: 'a' }] })).rejects.toThrow(
    'not in the repository',
  );
});
