import type { Git } from './git.ts';
import type { Author } from './history.ts';
import { type MergedTree, mergeTrees } from './merge.ts';
import { writeOwnCommit } from './objects.ts';

/** A commit that a rebase would copy. `isUpstream` if the other side has the same change already. */
export type Pick = {
  id: string;
  tree: string;
  parents: string[];
  author: Author;
  message: string;
  isUpstream: boolean;
};

/** The commits of `tip` that `onto` and all of `exclude` lack, oldest first. */
export async function listPicks(
  git: Git,
  onto: string,
  tip: string,
  exclude: readonly string[],
): Promise<Pick[]> {
  const format = ['--no-commit-header', '--encoding=UTF-8', '--format=%m%n%H%n%T%n%P%n%an%n%ae%n%aI%n%B%x00'];
  const order = ['--reverse', '--topo-order', '--right-only', '--cherry-mark'];
  const range = [`${onto}...${tip}`, ...exclude.map((id) => `^${id}`)];
  const records = (await git.text(['rev-list', ...order, ...format, ...range, '--'])).split(/\0\n?/);
  return records.filter(Boolean).map((record) => {
    const [mark, id = '', tree = '', parents = '', name = '', email = '', date = '', ...lines] =
      record.split('\n');
    return {
      id,
      tree,
      parents: parents.split(' ').filter(Boolean),
      author: { name, email, date },
      message: lines.join('\n').trimEnd(),
      isUpstream: mark === '=',
    };
  });
}

/** Makes the change from the commit `base` to its descendant `commit` in the tree `onto`, touching no checkout. */
export async function pickOnto(
  git: Git,
  onto: string,
  change: { base: string; commit: string },
): Promise<MergedTree> {
  // Git 2.39 cannot be told a merge base, but finds it as the parent of both sides.
  return mergeTrees(git, await asChildOf(git, change.base, onto), change.commit);
}

/** A stand-in commit for a tree. */
function asChildOf(git: Git, parent: string, tree: string): Promise<string> {
  return writeOwnCommit(git, { tree, parents: [parent], message: 'Trial', at: 0 });
}

/** Merges the change between two trees into a third. `anchor` is any commit. */
export async function mergeThreeTrees(
  git: Git,
  anchor: string,
  { base, ours, theirs }: { base: string; ours: string; theirs: string },
): Promise<MergedTree> {
  if (theirs === base || theirs === ours) return { tree: ours, conflicts: [] };
  if (ours === base) return { tree: theirs, conflicts: [] };
  const parent = await asChildOf(git, anchor, base);
  const [left, right] = await Promise.all([asChildOf(git, parent, ours), asChildOf(git, parent, theirs)]);
  // A new file stays where its author put it, even if the rest of its folder has moved.
  return mergeTrees(git.withConfig({ 'merge.directoryRenames': 'false' }), left, right);
}
