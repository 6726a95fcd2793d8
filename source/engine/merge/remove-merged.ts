import { changedPaths } from '../../git/status.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { someOf } from '../../model/text.ts';
import { fromRaw, type RawPath } from '../../system/raw-path.ts';
import { readChanges } from '../checkout/changes.ts';
import { hiddenChanges } from '../checkout/hidden-changes.ts';
import { findNestedWork } from '../checkout/nested.ts';
import { submodulesWithWork } from '../checkout/submodules.ts';
import type { Context } from '../core/context.ts';
import { tryToRemove } from '../lifecycle/remove/remove.ts';
import { changedProvisioned } from '../setup/provision.ts';

const named = (paths: RawPath[]) => someOf(paths.map(fromRaw));

/** The merge has landed whatever happens here. Returns whether the worktree has gone. */
export async function removeMerged(context: Context, seen: Entry): Promise<boolean> {
  const confirm = async (entry: Entry) => {
    await expectNoMoreWork(context, entry);
    await warnOfUnmerged(context, entry);
  };
  const cause = await tryToRemove(context, seen, { reason: 'merged', byPerson: false, confirm });
  if (cause) context.notify('warning', `"${seen.name}" is merged, but was not removed: ${cause}`);
  return !cause;
}

async function expectNoMoreWork(context: Context, entry: Entry): Promise<void> {
  const refuse = (cause: string) => new CoppiceError('refused', cause);
  // A check can take minutes, and an editor holds no lock.
  const status = await readChanges(context, entry);
  if (status.head !== entry.merge?.tip || changedPaths(status).length > 0) throw refuse('it has newer work.');
  const submodules = await submodulesWithWork(context, entry);
  if (submodules.length > 0)
    throw refuse(`only it has the new commits of the submodule ${named(submodules)}. Push them.`);
  const { repositories, worktrees } = await findNestedWork(context, entry);
  if (repositories.length > 0)
    throw refuse(`the repository ${named(repositories)} in it may have unpushed commits.`);
  if (worktrees.length > 0) throw refuse(`the worktree ${named(worktrees)} is inside it.`);
}

async function warnOfUnmerged(context: Context, entry: Entry): Promise<void> {
  const warn = (what: string, paths: RawPath[]) => {
    if (paths.length > 0)
      context.notify('warning', `${what} were not merged, and are only in the snapshot: ${named(paths)}.`);
  };
  warn('Changes that git hides', await hiddenChanges(context, entry, new Set()));
  warn('Changes to copied-in files', changedProvisioned(context.layout, entry));
}
