import { operationUnderWay } from '../../git/admin-folder.ts';
import { type GitConfig, readConfig } from '../../git/config.ts';
import { requiringFilters } from '../../git/conversion.ts';
import type { Git } from '../../git/git.ts';
import { editIndex, literally, readIndex, stageFiles, writeTree } from '../../git/index-file.ts';
import { commitIndex } from '../../git/merge.ts';
import { diffTrees, writeOwnCommit } from '../../git/objects.ts';
import { changedPaths, type Status } from '../../git/status.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { someOf } from '../../model/text.ts';
import { withScratch } from '../../store/scratch.ts';
import { lstat } from '../../system/files.ts';
import { fromRaw, onDisk, type RawPath } from '../../system/raw-path.ts';
import { readChanges, withCopyOfIndex } from '../checkout/changes.ts';
import { gitIn } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { environmentChanges } from '../setup/environment.ts';
import { provisionedPaths } from '../setup/provision.ts';
import { allowedInGit } from '../snapshots/size-limits.ts';
import { inTrackedFolders } from './letter-case.ts';
import { readRules } from './rules.ts';
import { withoutPrompt } from './signing.ts';

/** Commits all uncommitted work but what was provisioned. Returns HEAD. */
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
    await commitAsUser(context, entry, message);
  }
  const after = await readChanges(context, entry);
  const left = changedPaths(after);
  if (left.length > 0) throw refuse('changes inside a submodule, or made during the commit', left);
  return after.head ?? entry.baseCommit;
}

async function commitAsUser(context: Context, entry: Entry, message: string): Promise<void> {
  const { config, hooksConfig, hooksFor } = await readRules(context, entry);
  const runsHooks = hooksFor('pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit').length > 0;
  const git = gitIn(context, entry)
    .withConfig(hooksConfig)
    .withEnv(runsHooks ? environmentChanges(context, entry) : {});
  // The worktree may have a setting of its own, which can add signing but not take it away.
  const signs = config.isTrue('commit.gpgsign') || (await readConfig(git)).isTrue('commit.gpgsign');
  await withoutPrompt(context, git, { signs, runsHooks }, (quiet, signal) =>
    commitIndex(quiet.withConfig({ 'commit.gpgSign': String(signs) }), message, signal),
  );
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
    const accepted = await allowedInGit(git, present, {
      limits: context.config.snapshot,
      config: await readConfig(git),
      secret: new Set(),
    });
    const head = status.head ?? entry.baseCommit;
    if (
      !(await stageWork(context, git, entry, status, [
        ...paths.filter((path) => !present.has(path)),
        ...accepted,
      ]))
    )
      return head;
    return writeOwnCommit(git, { tree: await writeTree(git), parents: [head], at: 0, ...commit });
  });
}

/** Where `Src` and `src` are one folder, a new file goes into the one that git has, as with `git add`. */
async function respelled(git: Git, config: GitConfig, { path: root }: Entry, paths: RawPath[]) {
  if (!config.isTrue('core.ignorecase') || paths.length === 0) return paths;
  const tracked = new Set((await readIndex(git)).map(({ path }) => path));
  const respell = inTrackedFolders(tracked);
  return paths.map((path) =>
    !tracked.has(path) && lstat(onDisk(root, respell(path))) ? respell(path) : path,
  );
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
  const config = await readConfig(git);
  await stageFiles(requiringFilters(git, config), await respelled(git, config, entry, paths), context.signal);
  const changes = await diffTrees(git, head ?? entry.baseCommit, await writeTree(git));
  await editIndex(git, { remove: changes.filter(isNewSecret) });
  return !changes.every(isNewSecret);
}
