import { expect } from 'vitest';
import { picture } from '../../support/picture.ts';
import { World } from '../../support/world.ts';

/** Shell functions for the scripts of these tests. */
export const STEPS = `commit() { echo "$2" >"$1"; git add -- "$1"; git commit -qm "$2"; }
diverge() { git checkout -qb side; commit a.txt side; commit s.txt more; git checkout -q -; commit a.txt mine; }
`;

export const SUBMODULE = `git init -q "$ROOT/lib"; (cd "$ROOT/lib"; commit lib.txt lib)
git submodule -q add "$ROOT/lib" lib; git commit -qm submodule`;

/** A worktree of a repository that `source` has prepared, in which `work` has been done. */
export async function worktreeWith({ source = '', work = '' }, world = new World()) {
  world.sh(STEPS + source);
  const task = await world.create();
  world.sh(STEPS + work, task.path);
  return { world, ...task };
}

/** Removes, lets git collect all that it can, restores, and expects nothing to differ. */
export async function roundTrip({ world, id, path }, { between = '' } = {}) {
  const before = picture(world, path);
  const removal = await world.call('worktrees.remove', { id, details: true });
  expect(removal).toEqual(expect.objectContaining({ removed: true, snapshotRef: expect.any(String) }));
  world.sh(`test ! -e "${path}"; git worktree prune; git gc -q --prune=now\n${between}`);
  await world.call('worktrees.restore', { id });
  expect(picture(world, path)).toEqual(before);
  world.sh('git fsck --no-dangling --no-progress', path);
  return removal;
}

/** Whether any object in the repository holds `text`. */
export function isInGit(world, text) {
  return world.sh(`git cat-file --batch-all-objects --batch | grep -ac '${text}' || true`) !== '0';
}

/** Git compares content only for files as new as its index, which would else depend on when a second ticks. */
export const AGE_INDEX = 'touch -t 200001010000 "$(git rev-parse --git-path index)"';
