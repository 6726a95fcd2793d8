import { expect, test } from 'vitest';
import { World } from '../../support/world.ts';
import { roundTrip, SUBMODULE, worktreeWith } from './round-trip.ts';

const FOLDERS = 'mkdir docs lib; echo d >docs/d; echo l >lib/l; git add .; git commit -qm folders';

// `after` is a script for the restored worktree, and what it must print.
test.each(
  Object.entries({
    'staged content that differs from the file, or whose file is gone': {
      work: 'echo staged >a.txt; echo gone >gone; git add .; echo later >a.txt; rm gone; git rm -q --cached b.txt',
      after: ['git show :a.txt :gone', 'staged\ngone'],
    },
    'intent to add': { work: 'echo x >full; touch empty gone; git add -N .; rm gone' },
    'edits under assume-unchanged and skip-worktree': {
      work: `git update-index --assume-unchanged a.txt; git update-index --skip-worktree b.txt src/c.txt
        echo hidden | tee a.txt >b.txt; rm src/c.txt`,
    },
    'a split index': {
      source: 'git config core.splitIndex true',
      work: 'echo x >x; git add x; git update-index --assume-unchanged a.txt; echo edit >a.txt',
    },
    'a plain split index of version 4': {
      work: 'git update-index --split-index --index-version 4; echo x >x; git add x; echo y >x',
    },
    'no index': { work: 'rm "$(git rev-parse --git-dir)/index"' },
    'a sparse checkout': {
      source: FOLDERS,
      work: 'git sparse-checkout set src; echo edit >src/c.txt',
      after: [
        'git diff --name-only HEAD $(git for-each-ref --format="%(refname)" refs/openclaw)',
        'src/c.txt',
      ],
    },
    'a sparse index, with files outside the cone': {
      source: FOLDERS,
      work: 'git sparse-checkout set --sparse-index src; mkdir docs; echo new >docs/new',
      after: ['git sparse-checkout disable; cat docs/d lib/l', 'd\nl'],
    },
    'a non-cone sparse checkout': {
      source: FOLDERS,
      work: `git sparse-checkout set --no-cone '/*' '!b.txt' '!/lib'`,
    },
    'new things where a sparse checkout left something out': {
      source: FOLDERS,
      work: `git update-index --skip-worktree docs/d b.txt; rm -r docs b.txt
        echo file >docs; mkdir b.txt; echo inner >b.txt/inner`,
    },
    'a detached HEAD': { work: 'git checkout -q --detach; commit b.txt detached' },
    'a switched branch': { work: 'commit b.txt own; git checkout -qb other main; commit a.txt other' },
    'a renamed branch': { work: 'commit b.txt own; git branch -m better' },
    'an orphan branch with no commit': { work: 'git checkout -q --orphan fresh; git rm -q --cached a.txt' },
    'an orphan branch, with a commit that is only in the reflog of HEAD': {
      work: 'git checkout -q --detach; commit b.txt dropped; git checkout -q --orphan fresh',
      after: ['git checkout -qf --detach main; git log -g --format=%s | grep -m1 dropped', 'dropped'],
    },
    'a commit that is only in the reflog': {
      work: 'commit b.txt dropped; git reset -q --hard HEAD~; git reset -q',
      after: ['git show @{1}:b.txt', 'dropped'],
    },
    'an upstream and a description': {
      work: 'git branch -qu main; git config branch.openclaw/task.description "two\nlines"',
      after: ['git config branch.openclaw/task.description', 'two\nlines'],
    },
    "the worktree's own refs and settings": {
      work: `commit b.txt marked; git tag -am note mark; git update-ref refs/worktree/mark mark; git tag -d mark
        git reset -q --hard HEAD~; git config extensions.worktreeConfig true; git config --worktree my.key value`,
      after: ['git cat-file -t refs/worktree/mark; git config my.key', 'tag\nvalue'],
    },
    'a conflicted merge': {
      work: 'diverge; git merge side || git branch -qD side',
      after: ['git checkout -q --theirs a.txt; git commit -qam merged; git show HEAD^2:a.txt', 'side'],
    },
    'a resolved conflict': {
      work: 'diverge; git merge side || echo both >a.txt; git add a.txt',
      after: ['git checkout -qm a.txt; grep -c "^<<<" a.txt', '1'],
    },
    'a paused rebase with an autostash': {
      work: 'diverge; commit m.txt next; echo stashed >b.txt; git rebase --autostash side || git branch -qD side',
      after: [
        'echo both >a.txt; git add a.txt; git rebase --continue >/dev/null; cat b.txt m.txt; git branch --show-current',
        'stashed\nnext\nopenclaw/task',
      ],
    },
    'a paused rebase that applies patches': {
      work: 'diverge; ! git rebase --apply side',
      after: ['git rebase --abort; cat a.txt', 'mine'],
    },
    'a cherry-pick sequence': {
      work: 'diverge; git cherry-pick main..side || git branch -qD side',
      after: ['echo both >a.txt; git add a.txt; git cherry-pick --continue >/dev/null; cat s.txt', 'more'],
    },
    'a paused am': {
      work: 'diverge; git format-patch --stdout main..side | git am -3 || git branch -qD side',
      after: ['git am --skip >/dev/null; cat s.txt', 'more'],
    },
    'a bisect': {
      work: 'for n in 1 2 3 4; do commit b.txt $n; done; git bisect start HEAD main',
      after: ['git bisect reset >/dev/null; git branch --show-current', 'openclaw/task'],
    },
    'a submodule with unpushed commits and edits': {
      source: SUBMODULE,
      work: 'git submodule -q update --init; cd lib; commit lib.txt unpushed; echo edit >lib.txt',
      after: [
        'cd lib; git fsck --no-dangling; git log -1 --format=%s; git status -s',
        'unpushed\n M lib.txt',
      ],
    },
    'a submodule that is not checked out': { source: `${SUBMODULE}; git submodule -q deinit --all` },
    'a nested worktree in an ignored folder': {
      work: 'git worktree add -q --detach notes/inner; cd notes/inner; commit b.txt inner; echo x >a.txt; git add a.txt',
      after: [
        'cd notes/inner; git show :a.txt HEAD:b.txt; git worktree list | grep -c locked || true',
        'x\ninner\n0',
      ],
    },
    'no identity, required signing and a hook that refuses every ref': {
      work: `echo edit >a.txt; git config --global --remove-section user; git config user.useConfigOnly true
        git config commit.gpgSign true; git config gpg.program false
        hook="$REPO/.git/hooks/reference-transaction"; mkdir -p "$REPO/.git/hooks"
        printf '#!/bin/sh\\ntest "$GIT_DIR" = "" || ! grep -q openclaw\\n' >"$hook"; chmod +x "$hook"; git config gc.packRefs false`,
    },
  }),
)('%s', async (_, { after, ...scripts }) => {
  const task = await worktreeWith(scripts);
  await roundTrip(task);
  if (after) expect(task.world.sh(after[0], task.path)).toBe(after[1]);
});

test('a SHA-256 repository', async () => {
  const source = 'rm -rf .git; git init -q --object-format=sha256; git add .; git commit -qm first';
  await roundTrip(
    await worktreeWith({ source, work: 'diverge; echo new >new; git merge side || git branch -qD side' }),
  );
});

test('a worktree of a partial, shallow clone', async () => {
  const world = new World();
  world.sh(`${FOLDERS}; git config uploadpack.allowFilter true; cd ..; mv "$REPO" origin
    git clone -q --depth 1 --filter=blob:none --sparse "file://$ROOT/origin" "$REPO"`);
  await roundTrip(await worktreeWith({ work: 'commit a.txt work; echo edit >b.txt' }, world));
});

test('a restored worktree can be changed, removed and restored again', async () => {
  const task = await worktreeWith({ work: 'echo first >a.txt; echo first >.env' });
  await roundTrip(task);
  task.world.sh('git stash -q; echo second >b.txt; rm .env', task.path);
  await roundTrip(task);
});
