import { expect, test } from 'vitest';
import { onlyCommits } from '../../../source/engine/agents/only-commits.ts';
import { isWorktreeFile } from '../../../source/engine/agents/worktree-file.ts';
import { World } from '../../support/world.ts';

test('an edit is inside the worktree by its real path, and never in .git', () => {
  const world = new World();
  world.sh(
    'ln -s "$HOME" out; ln -s ../absent dangling; ln -s .git/hooks hooks; ln -s src alias; ln -s loop loop',
  );
  const inside = [
    'a.txt',
    'new/deep.txt',
    `${world.repo}/a.txt`,
    'alias/c.txt',
    'src/../b.txt',
    '.gitignore',
  ];
  const outside = [
    '',
    '.',
    '~/x',
    '../x',
    `${world.repo}-2/x`,
    'out/x',
    'out/../x',
    'dangling',
    'loop',
    'a\0b',
  ];
  const gits = ['.git', '.git/config', '.GIT/config', 'src/.git/x', 'hooks/pre-commit'];
  const isInside = (path) => isWorktreeFile(world.repo, world.repo, path);
  expect([...inside, ...outside, ...gits].filter(isInside)).toEqual(inside);
});

test('only a plain git add or git commit counts as one', () => {
  const plain = [
    'git add -A',
    'git add . && git commit -m "Fix; and more"',
    "/bin/bash -lc 'git add -A && git commit -m Work'",
    `git commit -m "$(cat <<'EOF'\nFix $(it)\nEOF\n)"`,
  ];
  const other = [
    '',
    'git push',
    'npm test && git commit -m x',
    'git add .; make',
    'git add .\nmake',
    'git add . | make',
    'git commit -m "$(make)"',
    'git commit -m `make`',
    'git add . > file',
    'git -c core.pager=x commit',
    "bash -c 'git add . && make'",
    `git commit -m "$(cat <<'EOF'\nx\nEOF\nmake\nEOF\n)"`,
  ];
  expect([...plain, ...other].filter(onlyCommits)).toEqual(plain);
});
