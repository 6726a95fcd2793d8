import { linkedGitDir } from '../../git/admin-folder.ts';
import { editTree } from '../../git/edit-tree.ts';
import { diffTrees, type TreeChange } from '../../git/objects.ts';
import { treeOf } from '../../git/refs.ts';
import { findRepository, type Repository } from '../../git/repository.ts';
import { changedPaths, readStatus } from '../../git/status.ts';
import { reverting } from '../../git/trees.ts';
import { type Entry, isLive } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { count } from '../../model/text.ts';
import { withScratch } from '../../store/scratch.ts';
import { captureState } from '../checkpoints/capture.ts';
import { type Change, changeCheckouts, pathsToLock } from '../checkpoints/change.ts';
import { readExtras, writeExtras } from '../checkpoints/index-extras.ts';
import { gitOf } from '../core/checkout.ts';
import { type Context, uninterruptible } from '../core/context.ts';
import { withPathsLocked } from '../core/operation.ts';
import { type CreateRequest, createWorktree } from '../lifecycle/create/create.ts';
import { tryToRemove } from '../lifecycle/remove/remove.ts';
import { expectNoOperation } from '../merge/uncommitted.ts';
import { exactAfter, expectAllCaptured, expectNoSubmodule } from './left-out.ts';

/** A new worktree at the source's HEAD, into which its uncommitted changes move once it is set up. */
export async function createWithChanges(context: Context, request: CreateRequest): Promise<Entry> {
  const repository = await findRepository(context.git, request.folder);
  const hasChanges = await expectMovable(context, repository, request);
  const entry = await createWorktree(context, { ...request, baseRef: 'HEAD', mustBeNew: true });
  if (!hasChanges) {
    context.notify('info', `${entry.sourceRoot} has no changes to take.`);
    return entry;
  }
  try {
    await withPathsLocked(context, pathsToLock(entry, ['worktree', 'source']), () =>
      moveChanges(context, entry),
    );
    return entry;
  } catch (error) {
    const cause = { reason: 'interrupted', byPerson: false, ifLossless: true } as const;
    const whyKept = await tryToRemove(uninterruptible(context), entry, cause);
    if (whyKept) context.notify('warning', `"${entry.name}" was made, and is still there: ${whyKept}`);
    throw error;
  }
}

/** Asked before anything is made. Returns whether there is anything to move. */
async function expectMovable(context: Context, repository: Repository, { baseRef }: CreateRequest) {
  const { checkout, sourceRoot, commonDir } = repository;
  if (baseRef !== undefined)
    throw new CoppiceError(
      'invalid-params',
      'Changes are taken along from HEAD, so there can be no other base.',
    );
  if (!checkout) throw new CoppiceError('refused', `${repository.root} is bare, and has no changes to take.`);
  if (checkout !== sourceRoot) {
    const managed = context.registry
      .read()
      .worktrees.some((entry) => isLive(entry) && entry.path === checkout);
    throw new CoppiceError(
      'refused',
      `Changes are taken from the source checkout, ${sourceRoot}, and this is ${checkout}.`,
      managed ? 'Run it there.' : 'Run it there, or make a task of this worktree with "coppice adopt .".',
    );
  }
  expectNoOperation(sourceRoot, linkedGitDir(sourceRoot) ?? commonDir);
  const status = await statusOf(context, sourceRoot);
  const nested = status.untracked.filter((path) => path.endsWith('/'));
  const leftOut = nested.map((path) => ({ path: path.slice(0, -1), reason: 'repository' as const }));
  expectAllCaptured({ leftOut }, status, sourceRoot);
  return changedPaths(status).length > 0;
}

const statusOf = ({ git }: Context, root: string) =>
  readStatus(git.withoutHooks().in(root), { intoSubmodules: true });

async function moveChanges(context: Context, entry: Entry): Promise<void> {
  const { sourceRoot, baseCommit } = entry;
  const git = gitOf(context, entry);
  const [source, fresh, status, clean] = await Promise.all([
    captureState(context, entry, { side: 'source' }),
    captureState(context, entry),
    statusOf(context, sourceRoot),
    treeOf(git, baseCommit),
  ]);
  if (source.head !== baseCommit || fresh.head !== baseCommit)
    throw new CoppiceError(
      'refused',
      'HEAD moved while the worktree was being made, so no changes were moved.',
      'Try again.',
    );
  expectAllCaptured(source, status, sourceRoot);
  // An edit that git is told to overlook is a local setting, and stays.
  const shown = new Set(changedPaths(status));
  const staged = await diffTrees(git, clean, source.index);
  const written = (await diffTrees(git, clean, source.files)).filter(({ path }) => shown.has(path));
  expectNoSubmodule([...staged, ...written], sourceRoot, 'Commit that first.');
  const [ofSource, ofFresh] = await Promise.all([
    readExtras(git, source.indexExtras),
    readExtras(git, fresh.indexExtras),
  ]);
  const changes = await withScratch(context.layout, async (scratch): Promise<Change[]> => {
    const gains = {
      index: await editTree(git, scratch, fresh.index, making(staged)),
      indexExtras: await writeExtras(git, { ...ofFresh, intentToAdd: ofSource.intentToAdd }),
      // Where the setup script wrote the same file, as it may a lockfile, the user's version wins.
      files: await editTree(git, scratch, fresh.files, making(written)),
      exact: exactAfter(fresh, written, source),
    };
    const keeps = {
      index: clean,
      indexExtras: await writeExtras(git, { ...ofSource, intentToAdd: [] }),
      files: await editTree(git, scratch, source.files, reverting(written)),
      exact: exactAfter(source, written),
    };
    return [
      { side: 'worktree', from: fresh, to: { ...fresh, ...gains } },
      { side: 'source', from: source, to: { ...source, ...keeps } },
    ];
  });
  await changeCheckouts(context, entry, { act: 'take-changes', changes });
  context.notify(
    'info',
    `Moved ${count(shown.size, 'changed file')} out of ${sourceRoot}. "coppice undo" moves them back.`,
  );
}

const making = (changes: TreeChange[]) => ({
  set: changes.filter(({ change }) => change !== 'D'),
  remove: changes.filter(({ change }) => change === 'D'),
});
