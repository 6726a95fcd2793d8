import { editTree } from '../../git/edit-tree.ts';
import { type FilePatch, patchOfHunks } from '../../git/file-patches.ts';
import type { Git } from '../../git/git.ts';
import { splitIntoHunks, withoutHunks } from '../../git/hunks.ts';
import { MODE } from '../../git/index-file.ts';
import { listTree } from '../../git/objects.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import type { DiffScope } from '../../model/review.ts';
import { withScratch } from '../../store/scratch.ts';
import { fromRaw } from '../../system/raw-path.ts';
import { captureState } from '../checkpoints/capture.ts';
import { changeCheckouts, pathsToLock } from '../checkpoints/change.ts';
import { expectNoTurn } from '../checkpoints/during-turn.ts';
import { gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { withPathsLocked } from '../core/operation.ts';
import { patchesIn, withComparison } from './comparison.ts';
import { hasVersion, LIMITS, MAX_FILE_BYTES } from './file-diffs.ts';

/** `version` is that of the file's diff as it was shown. With no `hunks`, the file's whole change goes. */
export type DiscardRequest = {
  scope: DiffScope;
  path: string;
  oldPath?: string;
  version: string;
  hunks?: number[];
};

/** Takes a change out of the files, and out of the index if it is there too. No commit changes. */
export function discardChange(context: Context, entry: Entry, request: DiscardRequest): Promise<void> {
  const refusal = (why: string, hint?: string) =>
    new CoppiceError('refused', `Nothing was discarded: ${request.path} ${why}.`, hint);
  return withPathsLocked(context, pathsToLock(entry, ['worktree']), async () => {
    await expectNoTurn(context, entry);
    const from = await captureState(context, entry);
    const file = await findShown(context, entry, request);
    if (typeof file === 'string') throw refusal(file);
    if (from.leftOut.some(({ path }) => path === file.path || path === file.oldPath))
      throw refusal('is kept out of checkpoints, so it could not be undone', 'Change it by hand.');
    const git = gitOf(context, entry);
    const files = await reverted(context, git, from.files, file, request.hunks);
    if (!files) throw refusal('has changed again since then', 'Discard it from all changes, or edit it.');
    const index = (await reverted(context, git, from.index, file, request.hunks)) ?? from.index;
    const changes = [{ side: 'worktree' as const, from, to: { ...from, files, index } }];
    await changeCheckouts(context, entry, { act: 'discard', changes });
  });
}

/** The file's patch, or why it will not do. */
function findShown(context: Context, entry: Entry, request: DiscardRequest): Promise<FilePatch | string> {
  const { scope, path, oldPath = path, version } = request;
  return withComparison(context, entry, { scope, maxFileBytes: MAX_FILE_BYTES }, async (comparison) => {
    const isIt = (raw: string) => fromRaw(raw) === path;
    if (comparison.conflicted.some(isIt)) return 'is in conflict';
    if (comparison.leftOut.some((file) => isIt(file.path))) return 'is more than a checkpoint can hold';
    const patches = await patchesIn(context, entry, comparison, { ...LIMITS.file, paths: [path, oldPath] });
    const file = patches.find((patch) => hasVersion(entry, patch, version));
    if (file?.mode === MODE.submodule || file?.oldMode === MODE.submodule) return 'is a submodule';
    return file ?? 'has changed since this diff was read';
  });
}

/** `tree` without the change, if it has it. */
function reverted(context: Context, git: Git, tree: string, file: FilePatch, hunks?: number[]) {
  const { path, oldPath, oldMode, mode, oldBlob, blob, patch = '' } = file;
  return withScratch(context.layout, async (scratch) => {
    // A file that is new, gone or of another kind has no hunk that stands alone.
    if (hunks && oldMode?.startsWith('100') && mode?.startsWith('100')) {
      const chosen = splitIntoHunks(patch).filter((_, number) => hunks.includes(number));
      return withoutHunks(git, scratch, tree, patchOfHunks(path, chosen));
    }
    const items = await listTree(git, tree);
    const idAt = (wanted: string) => items.find((item) => item.path === wanted)?.id;
    const isInTheWay = (other: string) =>
      `${other}/`.startsWith(`${oldPath}/`) || oldPath.startsWith(`${other}/`);
    if (idAt(path) !== blob || items.some((item) => item.path !== path && isInTheWay(item.path)))
      return undefined;
    return editTree(git, scratch, tree, {
      remove: blob ? [{ path }] : [],
      set: oldMode && oldBlob ? [{ path: oldPath, mode: oldMode, id: oldBlob }] : [],
    });
  });
}
