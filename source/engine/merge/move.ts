import type { Git } from '../../git/git.ts';
import { diffTrees, type TreeChange } from '../../git/objects.ts';
import type { LandedMerge } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import type { MoveIntent } from '../../store/journal.ts';

/** A branch going from one commit to another, and what that does to its files. */
export type Move = { branch: string; from: string; to: string; changes: TreeChange[] };

export async function moveOf(
  git: Git,
  operation: MoveIntent['operation'],
  { into, before, commit }: Pick<LandedMerge, 'into' | 'before' | 'commit'>,
): Promise<Move> {
  const [from, to] = operation === 'merge' ? [before, commit] : [commit, before];
  return { branch: into, from, to, changes: await diffTrees(git, from, to) };
}

export function cannotMove({ branch }: Move, cause: string, hint?: string): CoppiceError {
  return new CoppiceError('refused', `${branch} cannot move: ${cause}.`, hint);
}
