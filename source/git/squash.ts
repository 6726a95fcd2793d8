import { type Git, gitFailure } from './git.ts';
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

  const effect = await effectOfMerging(git, tip, target);
  // A clean merge that changes the target shows work that is not there, or has been reverted.
  if (effect !== 'conflict') return effect === 'none';

  // Those lines may have changed again since, so look for one commit with the same patch.
  const squash = await findSamePatch(git, `${tip} ${base}`, candidates);
  return squash !== undefined && !(await isReverted(git, squash, target));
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
  const effect = await effectOfMerging(git, revert, target);
  if (effect !== 'conflict') return effect === 'none';

  // Those lines have changed again, so look for a commit that reverts it, with none after it that applies it.
  const later = await commitsLike(git, [parent, commit], ['--topo-order', target, `^${commit}`]);
  if (!later) return false;
  // The lines around the change may have been edited before it was reverted.
  const reverting = await findSamePatch(git, revert, later, '--unified=0');
  if (!reverting) return false;
  const reapplying = await findSamePatch(git, commit, later);
  return !reapplying || later.indexOf(reverting) < later.indexOf(reapplying);
}

async function effectOfMerging(git: Git, commit: string, target: string) {
  const [merged, targetTree] = await Promise.all([mergeTrees(git, target, commit), treeOf(git, target)]);
  if (merged.conflicts.length > 0) return 'conflict';
  return merged.tree === targetTree ? 'none' : 'change';
}

/** The first of `commits` with the patch of `change`, which is a commit and optionally its base. */
async function findSamePatch(git: Git, change: string, commits: string, ...format: string[]) {
  const [wanted] = await patchIds(git, `${change}\n`, ...format);
  if (!wanted) return undefined;
  return (await patchIds(git, `${commits}\n`, ...format)).find(({ id }) => id === wanted.id)?.commit;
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
  const result = await git.attempt(args, { input: commits, maxBytes: MAX_PATCH_BYTES });
  if (result.code !== 0) throw gitFailure(args, result);
  if (result.truncated) return [];
  // Without --verbatim, patches that differ only in indentation would count as the same.
  return (await git.lines(['patch-id', '--verbatim'], { input: result.stdout })).map((row) => {
    const [id = '', commit = ''] = row.split(' ');
    return { id, commit };
  });
}
