import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { World } from '../../support/world.ts';

const step = fc.constantFrom(
  'echo more >>a.txt',
  // The same size, in a different number of lines.
  'printf "1\\n2\\n" >b.txt',
  'printf "123\\n" >b.txt',
  'seq 3 >new',
  'rm -f src/c.txt',
  'git add -A',
  'git reset -q',
  'git commit -qam work',
  'git reset -q --soft HEAD~',
  'git push -qf origin HEAD',
  'git push -q origin :openclaw/task',
  'git -C "$REPO" commit -q --allow-empty -m main',
  'cd "$REPO"; git merge -q --squash openclaw/task && git commit -qm squash',
  'git merge -q --no-edit main',
);

async function setUp() {
  const world = new World();
  world.addOrigin();
  const { id, path } = await world.create();
  // No edit is then too recent to be remembered.
  world.daysLater = 1;
  const status = async () => (await world.call('worktrees.status')).worktrees[0].status;
  return { world, id, path, status, memo: join(world.state, 'statuses', `${id}.json`) };
}

test('what is remembered never differs from a fresh look', async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 12, maxLength: 12 }), async (steps) => {
    const { world, path, status, memo } = await setUp();
    for (const script of steps) {
      world.sh(`(${script}) || true`, path);
      const remembered = await status();
      fs.rmSync(memo, { force: true });
      expect(remembered).toEqual(await status());
    }
  });
  await fc.assert(property, { numRuns: 6, seed: 1 });
});

test('it is used, is never needed, decides no removal, and goes with the worktree', async () => {
  const { world, id, path, status, memo } = await setUp();
  world.sh('git commit -q --allow-empty -m work', path);
  const truth = await status();
  fs.writeFileSync(memo, fs.readFileSync(memo, 'utf8').replace('"unpushed":1', '"unpushed":0'));
  expect(await status()).toMatchObject({ unpushed: 0 });
  await expect(world.call('worktrees.remove', { id, ifLossless: true })).rejects.toThrow('1 commit');
  fs.writeFileSync(memo, '{"half');
  expect(await status()).toEqual(truth);
  await world.call('worktrees.remove', { id });
  expect(fs.existsSync(memo)).toBe(false);
});

test('it follows attributes that are not committed', async () => {
  const { world, path, status } = await setUp();
  world.sh('seq 100 >>a.txt; echo "#" >.gitattributes', path);
  expect((await status()).changes.insertions).toBe(101);
  world.sh('echo "*.txt -diff" >.gitattributes', path);
  expect((await status()).changes.insertions).toBe(1);
});

test('it follows the depth of a shallow clone', async () => {
  const { world, status } = await setUp();
  world.sh('for n in 1 2 3; do git commit -q --allow-empty -m $n; done; git rev-parse HEAD >.git/shallow');
  expect(await status()).toMatchObject({ behind: 1 });
  world.sh('rm .git/shallow');
  expect(await status()).toMatchObject({ behind: 3 });
});
