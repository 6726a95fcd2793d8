import { expect, test } from 'vitest';
import { World } from '../../support/world.ts';
import { AGE_INDEX, roundTrip, worktreeWith } from './round-trip.ts';

// In each case a file is older than the end of the checkout, and yet is not what another checkout would write.

const commitAll = 'git add .; git commit -qm prepared';

test.each(
  Object.entries({
    'an edit while the checkout is being written': `git config filter.slow.smudge 'echo work >>b.txt; cat'
      echo z >z; echo 'z filter=slow' >.gitattributes; ${commitAll}`,
    // The filter outlasts the second in which b.txt was written, so git has no doubt of that file.
    'an edit of the same size while the checkout is being written': `echo z >z; echo 'z filter=slow' >.gitattributes
      git config filter.slow.smudge 'test -e "$ROOT/once" || { touch "$ROOT/once"; echo X >b.txt; sleep 1; }; cat'; ${commitAll}`,
    'an edit of the same size by the post-index-change hook': String.raw`hook=.git/hooks/post-index-change
      printf '#!/bin/sh\nrm "$0"; echo X >b.txt' >$hook; chmod +x $hook`,
  }),
)('%s', async (_, source) => {
  await roundTrip(await worktreeWith({ source, work: 'test "$(git status -s)" = " M b.txt"' }));
});

test.each(
  Object.entries({
    'a filter': [
      `git config filter.strip.clean 'sed /result/d'; echo '*.nb filter=strip'`,
      'code\\nresult\\n',
    ],
    'line endings': [`echo '*.nb text'`, 'code\\r\\n'],
  }),
)('an older folder moved in, whose difference %s hide from git', async (kind, [attributes, content]) => {
  const task = await worktreeWith({
    source: `${attributes} >.gitattributes; mkdir nb "$ROOT/nb"; echo code | tee nb/1.nb >nb/2.nb; ${commitAll}
      printf '${content}' | tee "$ROOT/nb/1.nb" >"$ROOT/nb/2.nb"`,
    work: 'rm -r nb; mv "$ROOT/nb" nb; git add -A; test -z "$(git status -s)"',
  });
  const { status } = await task.world.call('worktrees.show', { id: task.id });
  expect(status.lossless).toBe(kind === 'line endings');
  await roundTrip(task);
});

test('a folder moved in during the removal is kept', async () => {
  const { world, id, path } = await worktreeWith({
    source: `mkdir -p "$ROOT/out/deep"; echo result >"$ROOT/out/deep/file"; echo '*.s filter=busy' >.git/info/attributes
      git config filter.busy.clean 'test ! -e "$ROOT/out" || mv "$ROOT/out" out; cat'`,
    work: 'echo new >new.s',
  });
  await world.call('worktrees.remove', { id });
  await world.call('worktrees.restore', { id });
  expect(world.sh('cat out/deep/file', path)).toBe('result');
});

test('a filter may be a script in the checkout, even one that has been edited', async () => {
  const task = await worktreeWith({
    source: `echo 'sed s/@/value/' >.smudge; git config filter.k.smudge 'sh .smudge'; git config filter.k.clean 'sed s/value/@/'
      git config filter.k.required true; echo 'conf filter=k' >.gitattributes; echo @ >conf; ${commitAll}`,
    work: 'echo false >.smudge',
  });
  expect(task.world.sh('cat conf', task.path)).toBe('value');
  await roundTrip(task);
});

test.each(
  Object.entries({
    "the user's attributes have changed": {
      work: `mkdir -p ~/.config/git; echo '*.txt text eol=crlf' >~/.config/git/attributes`,
    },
    'settings came with a branch that has been left': {
      source: `git config -f ~/more core.autocrlf true; git config 'includeIf.onbranch:openclaw/**.path' ~/more`,
      work: `git switch -qc other; ${AGE_INDEX}`,
    },
  }),
)('line endings stay when %s', async (_, scripts) => {
  await roundTrip(await worktreeWith(scripts));
});

test.each(['rm', 'echo cut short >'])('every file is read after %s of the copied index', async (damage) => {
  const world = new World();
  const task = await worktreeWith({ work: `echo X >b.txt; ${damage} "${world.state}"/indexes/*` }, world);
  await roundTrip(task);
});
