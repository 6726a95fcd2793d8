import { operationUnderWay } from '../../git/admin-folder.ts';
import { readConfig } from '../../git/config.ts';
import { requiringFilters } from '../../git/conversion.ts';
import type { Git } from '../../git/git.ts';
import { editIndex, literally, stageFiles, writeTree } from '../../git/index-file.ts';
import { commitIndex } from '../../git/merge.ts';
import { diffTrees, writeOwnCommit } from '../../git/objects.ts';
import { changedPaths, type Status } from '../../git/status.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { someOf } from '../../model/text.ts';
import { withScratch } from '../../store/scratch.ts';
import { lstat } from '../../system/files.ts';
import { fromRaw, onDisk, type RawPath } from '../../system/raw-path.ts';
import type { Context } from '../context.ts';
import { admitToGit } from '../snapshots/admission.ts';
import { readChanges, withCopyOfIndex } from '../worktrees/changes.ts';
import { gitIn } from '../worktrees/checkout.ts';
import { provisionedPaths } from '../worktrees/provision.ts';

/** Commits all uncommitted work but the files that we copied in. Returns HEAD. */
export async function commitWork(context: Context, entry: Entry, message: string): Promise<string> {
  const status = await readChanges(context, entry);
  const refuse = (cause: string, paths: RawPath[] = []) => {
    const named = paths.length > 0 ? ` (${someOf(paths.map(fromRaw))})` : '';
    return new CoppiceError(
      'uncommitted',
      `"${entry.name}" has uncommitted work that Coppice cannot commit: ${cause}${named}.`,
    );
  };
  const operation = operationUnderWay(entry.adminDir);
  if (operation) throw refuse(`a ${operation} is under way`);
  if (status.conflicted.length > 0) throw refuse('unresolved conflicts', status.conflicted);
  // Git would commit only a link to it, and none of its files.
  const nested = status.untracked.filter((path) => path.endsWith('/'));
  if (nested.length > 0) throw refuse('a nested repository', nested);

  const git = gitIn(context, entry);
  if (await stageWork(context, literally(git), entry, status, [...status.unstaged, ...status.untracked])) {
    await commitIndex(git, message, context.signal);
  }
  const after = await readChanges(context, entry);
  const left = changedPaths(after);
  if (left.length > 0) throw refuse('changes inside a submodule, or made during the commit', left);
  return after.head ?? entry.baseCommit;
}

/** A commit of the work as it stands, on no branch. The worktree and its index are not touched. */
export function captureWork(
  context: Context,
  entry: Entry,
  status: Status,
  commit: { message: string; at?: number },
) {
  return withScratch(context.layout, async (scratch) => {
    const git = await withCopyOfIndex(context, entry, scratch, status.unstaged);
    const paths = [...status.unstaged, ...status.conflicted, ...status.untracked].filter(
      (path) => !path.endsWith('/'),
    );
    const present = new Map(
      paths.flatMap((path) => {
        const stats = lstat(onDisk(entry.path, path));
        return stats && !status.conflicted.includes(path) ? [[path, stats] as const] : [];
      }),
    );
    const admitted = await admitToGit(git, present, {
      limits: context.config.snapshot,
      config: await readConfig(git),
      secret: new Set(),
    });
    const head = status.head ?? entry.baseCommit;
    if (
      !(await stageWork(context, git, entry, status, [
        ...paths.filter((path) => !present.has(path)),
        ...admitted,
      ]))
    )
      return head;
    return writeOwnCommit(git, { tree: await writeTree(git), parents: [head], at: 0, ...commit });
  });
}

/** Returns whether the index now differs from HEAD. */
async function stageWork(
  context: Context,
  git: Git,
  entry: Entry,
  { head }: Status,
  paths: RawPath[],
): Promise<boolean> {
  const provisioned = provisionedPaths(context.layout, entry);
  const isNewSecret = ({ change, path }: { change: string; path: RawPath }) =>
    change === 'A' && provisioned.has(path);
  await stageFiles(requiringFilters(git, await readConfig(git)), paths, context.signal);
  const changes = await diffTrees(git, head ?? entry.baseCommit, await writeTree(git));
  await editIndex(git, { remove: changes.filter(isNewSecret) });
  return !changes.every(isNewSecret);
}
