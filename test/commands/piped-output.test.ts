import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readExactPatch } from '../../source/git/diff.ts';
import { Git } from '../../source/git/git.ts';
import { serve } from '../support/gateway.ts';
import { Terminal } from '../support/terminal.ts';
import { World } from '../support/world.ts';

const WORK = String.raw`printf 'one\r\ntwo\r\n' >crlf; printf 'a\0\377' >binary; git mv b.txt moved; git add -A; git commit -qm work
printf 'caf\351\n' >latin1; printf '\033[2J\f\342\200\256 ' >control; printf '\0\1' >>binary; : >empty
printf 'one\n2\nthree\n' >a.txt; echo x >tool; chmod +x tool; ln -s a.txt link; rm -r src; echo file >src; echo q >'é "q"'`;
const SETTINGS = `git config diff.noprefix true; git config color.ui always; git config diff.context 0
git config diff.external false; git config diff.x.textconv false; echo '* diff=x' >.git/info/attributes`;

const treeIn = (world, folder) =>
  world.sh('export GIT_INDEX_FILE="$ROOT/index"; rm -f "$ROOT/index"; git add -A; git write-tree', folder);

function treeAfterApplying(world) {
  world.sh('git reset -q --hard; git clean -qfd; git apply --allow-empty "$ROOT/patch"');
  return treeIn(world, world.repo);
}

test('diff into a file is a patch that gives the same files: live, through a gateway, and removed', async () => {
  const world = new World();
  const { id, path } = await world.create();
  world.sh(WORK, path);
  world.sh(SETTINGS);
  world.env.GIT_DIFF_OPTS = '-u0';
  const tree = treeIn(world, path);
  const applied = async (...options) => {
    const file = fs.openSync(`${world.root}/patch`, 'w');
    const result = await world.cli([...options, 'diff', 'task'], { stdio: ['ignore', file, 'pipe'] });
    fs.closeSync(file);
    expect(result).toMatchObject({ code: 0, stderr: '' });
    return treeAfterApplying(world);
  };
  expect(await applied()).toBe(tree);
  expect(await applied('--gateway', (await serve(world)).url)).toBe(tree);
  await world.call('worktrees.remove', { id });
  expect(await applied()).toBe(tree);
});

test('any bytes survive the patch', async () => {
  const world = new World();
  const { id, path } = await world.create();
  const bytes = fc.array(fc.constantFrom(0, 10, 10, 13, 27, 32, 43, 92, 97, 0xc3, 0xff)).map(Buffer.from);
  const property = fc.asyncProperty(bytes, bytes, async (edited, added) => {
    world.write(`${path}/a.txt`, edited);
    world.write(`${path}/new`, added);
    world.write(
      `${world.root}/patch`,
      Buffer.from((await world.call('worktrees.patch', { id })).base64, 'base64'),
    );
    expect(treeAfterApplying(world)).toBe(treeIn(world, path));
  });
  await fc.assert(property, { numRuns: 12, seed: 1 });
});

test('a patch is never cut short, and names the nested repository that it lacks', async () => {
  const world = new World();
  const { id, path } = await world.create();
  world.sh('seq 1000 >a.txt; git init -q inner; git -C inner commit -q --allow-empty -m inner', path);
  await world.call('worktrees.patch', { id });
  expect(world.notices.at(-1)).toMatch(/^warning: .*nested repository.*inner/);
  await expect(readExactPatch(Git.using(world.env).in(path), 'HEAD', undefined, 100)).rejects.toMatchObject({
    code: 'limit',
  });
});

test('a terminal gets harmless text from diff and path, and a pipe the path itself', async () => {
  const world = new World();
  world.env.COPPICE_STATE_DIR = `${world.root}/st\x1bate`;
  const { path } = await world.create();
  world.write(`${path}/control`, '\x1b[2Jgone\n');
  expect((await world.cli(['path', 'task'])).stdout).toBe(`${path}\n`);
  const terminal = new Terminal(world, 'coppice diff task; coppice path task');
  await expect.poll(() => terminal.raw).toMatch(/\+␛\[2Jgone.*st␛ate/s);
});
