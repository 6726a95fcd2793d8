import type { Git } from '../../git/git.ts';
import { editIndex, MODE, readIndex, type TreeItem, withScratchIndex } from '../../git/index-file.ts';
import type { TreeChange } from '../../git/objects.ts';
import { changedPaths, readStatus } from '../../git/status.ts';
import { someOf } from '../../model/text.ts';
import { withScratch } from '../../store/scratch.ts';
import { lstat } from '../../system/files.ts';
import { childOf, fromRaw, onDisk, parentOf, prefixesOf, type RawPath } from '../../system/raw-path.ts';
import { readFolder } from '../../system/trees.ts';
import type { Context } from '../core/context.ts';
import { namesOneOf } from './letter-case.ts';
import { cannotMove, type Move } from './move.ts';

const TRACKED = { intoSubmodules: false, trackedOnly: true };

/** Refuses if the move would overwrite a staged, unstaged, untracked or ignored file in the checkout `root`. */
export async function expectNoHarm(context: Context, git: Git, root: string, move: Move): Promise<void> {
  const [status, index] = await Promise.all([readStatus(git, TRACKED), readIndex(git)]);
  if (status.branch !== move.branch || status.head !== move.from)
    throw cannotMove(move, `${root} went to another commit meanwhile`, 'Try again.');
  const moving = new Set(move.changes.map(({ path }) => path));
  const unwatched = index.filter(
    ({ path, assumeUnchanged, skipWorktree }) =>
      moving.has(path) && (skipWorktree ? lstat(onDisk(root, path)) : assumeUnchanged),
  );
  const dirty = new Set([...changedPaths(status), ...(await differingFrom(context, git, unwatched))]);
  const harmed = [...new Set([...status.conflicted, ...filesInTheWay(root, move.changes, dirty)])];
  if (harmed.length === 0) return;
  const cause = `that would overwrite ${someOf(harmed.map(fromRaw), 10)} in ${root}`;
  throw cannotMove(move, cause, 'Stash or move those files first.');
}

function filesInTheWay(root: string, changes: readonly TreeChange[], dirty: ReadonlySet<RawPath>): RawPath[] {
  const isDeleted = namesOneOf(
    root,
    changes.filter(({ change }) => change === 'D').map(({ path }) => path),
  );
  const leftUnder = (path: RawPath): RawPath[] => {
    const stats = lstat(onDisk(root, path));
    if (!stats?.isDirectory()) return stats && !isDeleted(path) ? [path] : [];
    return readFolder(root, path).flatMap(({ name }) => leftUnder(childOf(path, name)));
  };
  const inTheWayOf = ({ path, mode }: TreeChange) => {
    const notFolder = prefixesOf(parentOf(path)).find(
      (folder) => lstat(onDisk(root, folder))?.isDirectory() === false,
    );
    if (notFolder) return leftUnder(notFolder);
    return mode === MODE.submodule && lstat(onDisk(root, path))?.isDirectory() ? [] : leftUnder(path);
  };
  return changes.flatMap((change) => {
    if (dirty.has(change.path) && change.mode !== MODE.submodule) return [change.path];
    const takesNewPlace =
      change.change === 'A' || (change.change === 'T' && change.before.mode === MODE.submodule);
    return takesNewPlace ? inTheWayOf(change) : [];
  });
}

/** Those of `items` that the files on disk differ from, whatever the real index says. */
export async function differingFrom(
  { layout }: Context,
  git: Git,
  items: readonly TreeItem[],
): Promise<RawPath[]> {
  if (items.length === 0) return [];
  return withScratch(layout, async (scratch) => {
    const onlyThese = withScratchIndex(git, scratch);
    await editIndex(onlyThese, { set: items });
    return (await readStatus(onlyThese, TRACKED)).unstaged;
  });
}
