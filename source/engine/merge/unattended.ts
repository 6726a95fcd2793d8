import { isAncestor } from '../../git/history.ts';
import { diffTrees } from '../../git/objects.ts';
import type { Entry, LandedMerge } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import type { Context } from '../context.ts';
import { gitOf } from '../worktrees/checkout.ts';

/** Refuses a merge that a person may make, but that must not happen by itself. */
export async function expectSafeUnattended(
  context: Context,
  entry: Entry,
  { into, before, commit }: Pick<LandedMerge, 'into' | 'before' | 'commit'>,
): Promise<void> {
  const git = gitOf(context, entry);
  const refuse = (cause: string) =>
    new CoppiceError(
      'refused',
      `"${entry.name}" was not merged: ${cause}. Look at it, then merge it yourself.`,
    );
  if (
    entry.confined &&
    (await diffTrees(git, before, commit)).some(({ path }) => /^\.openclaw(\/|$)/i.test(path))
  ) {
    throw refuse("it changes the repository's scripts in .openclaw, which run outside the sandbox");
  }
  const beganOnTarget = entry.baseRef === into || entry.baseRef === 'HEAD';
  if (beganOnTarget && !(await isAncestor(git, entry.baseCommit, before))) {
    throw refuse(`it would bring back commits that ${into} has dropped since it began, as by an undo`);
  }
}
