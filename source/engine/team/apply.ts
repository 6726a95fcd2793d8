import { join } from 'node:path';
import { linkedGitDir } from '../../git/admin-folder.ts';
import type { Git } from '../../git/git.ts';
import { diffTrees, findObjects } from '../../git/objects.ts';
import { mergeThreeTrees } from '../../git/picks.ts';
import { treeOf } from '../../git/refs.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import type { ApplyResult } from '../../model/team.ts';
import { exists } from '../../system/files.ts';
import { fromRaw } from '../../system/raw-path.ts';
import { divergenceOf, readTips } from '../branches/divergence.ts';
import { captureState } from '../checkpoints/capture.ts';
import { changeCheckouts, pathsToLock } from '../checkpoints/change.ts';
import { findBlocked } from '../checkpoints/differences.ts';
import { expectSound, gitForMerging } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { currentEntry } from '../core/lookup.ts';
import { withPathsLocked } from '../core/operation.ts';
import { expectNoOperation, readUncommitted } from '../merge/uncommitted.ts';
import { exactAfter, expectAllCaptured, expectNoSubmodule } from './left-out.ts';

const MAX_LISTED_FILES = 1000;

/** Merges a worktree's work into the source checkout's files, whole or not at all. Nothing is staged or committed. */
export function applyWorktree(context: Context, seen: Entry): Promise<ApplyResult> {
  return withPathsLocked(context, pathsToLock(seen, ['worktree', 'source']), async () => {
    const entry = currentEntry(context.registry, seen, 'live');
    const path = expectApplicable(entry);
    const [work, source, tips, { status }] = await Promise.all([
      captureState(context, entry),
      captureState(context, entry, { side: 'source' }),
      readTips(context, entry.commonDir),
      readUncommitted(context, entry),
    ]);
    expectAllCaptured(work, status, `"${entry.name}"`);
    const { fork } = await divergenceOf(context, entry, work.head ?? entry.baseCommit, tips);
    const git = gitForMerging(context, entry);
    const base = await baseOf(git, entry, fork, source.files);
    const merged = await mergeThreeTrees(git, fork, { base, ours: source.files, theirs: work.files });
    const changes = await diffTrees(git, source.files, merged.tree);
    expectNoSubmodule(changes, `"${entry.name}"`, 'Merge it instead.');
    const blocked = findBlocked(path, source, changes).map((change) => fromRaw(change.path));
    const conflicts = [...new Set([...merged.conflicts, ...blocked])];
    if (conflicts.length > 0) return { outcome: 'conflicts', path, conflicts };
    if (changes.length === 0) return { outcome: 'nothing-to-apply', path };

    const to = { ...source, files: merged.tree, exact: exactAfter(source, changes, work) };
    await changeCheckouts(context, entry, { act: 'apply', changes: [{ side: 'source', from: source, to }] });
    const applied = { fork, tree: work.files };
    await context.registry.update((change) => change.patch('worktrees', entry.id, { applied }));
    const files = changes.slice(0, MAX_LISTED_FILES).map((change) => fromRaw(change.path));
    return { outcome: 'applied', path, files };
  });
}

function expectApplicable(entry: Entry): string {
  const { name, sourceRoot, path, commonDir } = entry;
  expectSound(entry);
  if (sourceRoot === path || !exists(join(sourceRoot, '.git')))
    throw new CoppiceError(
      'refused',
      `"${name}" has no source checkout to apply its work to.`,
      'Merge or push it instead.',
    );
  expectNoOperation(sourceRoot, linkedGitDir(sourceRoot) ?? commonDir);
  return sourceRoot;
}

/** While the source checkout still holds what was applied before, only what has changed since is new. */
async function baseOf(git: Git, { applied }: Entry, fork: string, sourceFiles: string): Promise<string> {
  const base = await treeOf(git, fork);
  if (applied?.fork !== fork || (await findObjects(git, [applied.tree])).length === 0) return base;
  const again = await mergeThreeTrees(git, fork, { base, ours: sourceFiles, theirs: applied.tree });
  return again.conflicts.length === 0 && again.tree === sourceFiles ? applied.tree : base;
}
