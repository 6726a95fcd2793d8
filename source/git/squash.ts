import type { Git } from './git.ts';
import { mergeTrees } from './merge.ts';
import { writeOwnCommit } from './objects.ts';
import { treeOf } from './refs.ts';

const MAX_CANDIDATES = 1000;
const MAX_PATCH_BYTES = 64 * 1024 * 1024;

/** Whether all that `tip` changed since `base` has reached `target` by some other commit. */
export async function isSquashMerged(
  git: Git,
  tips: { base: string; tip: string; target: string },
): Promise<boolean> {
  const { base, tip, target } = tips;
  const candidates = await commitsLike(git, [base, tip], [target, `^${base}`]);
  if (!candidates) return false;

  const [merged, targetTree] = await Promise.all([mergeTrees(git, target, tip), treeOf(git, target)]);
  // A clean merge that changes the target shows work that is not there, or has been reverted.
  if (merged.conflicts.length === 0) return merged.tree === targetTree;

  // Those lines may have changed again since, so look for one commit with the same patch.
  const [wanted] = await patchIds(git, `${tip} ${base}\n`);
  const squash = (await patchIds(git, `${candidates}\n`)).find(({ id }) => id === wanted?.id);
  return squash !== undefined && !(await isReverted(git, squash.commit, target));
}

/** Whether `target`, which holds `commit`, has since taken all of it back. */
export async function isReverted(git: Git, commit: string, target: string): Promise<boolean> {
  const parent = await git.text(['rev-parse', `${commit}^`]);
  const revert = await writeOwnCommit(git, {
    tree: await treeOf(git, parent),
    parents: [commit],
    message: 'Trial',
    at: 0,
  });
  const [merged, targetTree] = await Promise.all([mergeTrees(git, target, revert), treeOf(git, target)]);
  if (merged.conflicts.length === 0) return merged.tree === targetTree;

  // Those lines have changed again, so look for a commit that reverts it, with none after it that applies it.
  const later = await commitsLike(git, [parent, commit], ['--topo-order', target, `^${commit}`]);
  if (!later) return false;
  const positionOf = async (change: string, ...format: string[]) => {
    const [wanted] = await patchIds(git, `${change}\n`, ...format);
    const found = (await patchIds(git, `${later}\n`, ...format)).find(({ id }) => id === wanted?.id);
    return found ? later.indexOf(found.commit) : Number.POSITIVE_INFINITY;
  };
  // The lines around the change may have been edited before it was reverted.
  return (await positionOf(revert, '--unified=0')) < (await positionOf(commit));
}

/** The commits of `range` that touch one of the files that `change` does, a line each. */
async function commitsLike(git: Git, change: [from: string, to: string], range: string[]): Promise<string> {
  const [somePath] = (
    await git.text(['diff-tree', '-r', '-z', '--name-only', '--no-renames', ...change])
  ).split('\0');
  // Commits that add up to nothing are in no squash.
  if (!somePath) return '';
  return git
    .withEnv({ GIT_LITERAL_PATHSPECS: '1' })
    .text(['rev-list', `-${MAX_CANDIDATES}`, '--no-merges', '--full-history', ...range, '--', somePath]);
}

async function patchIds(git: Git, commits: string, ...format: string[]) {
  const args = ['diff-tree', '--stdin', '-r', '--patch', '--full-index', '--no-renames', ...format];
  const { stdout, truncated } = await git.attempt(args, { input: commits, maxBytes: MAX_PATCH_BYTES });
  if (truncated) return [];
  // Without --verbatim, patches that differ only in indentation would count as the same.
  return (await git.lines(['patch-id', '--verbatim'], { input: stdout })).map((row) => {
    const [id = '', commit = ''] = row.split(' ');
    return { id, commit };
  });
}
