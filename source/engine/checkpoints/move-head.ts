import type { Git } from '../../git/git.ts';
import { branchTip, changeRefs, HEADS, readHead } from '../../git/refs.ts';
import { usersOfBranch } from '../../git/worktrees.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import type { BranchMove, Head } from '../../store/checkpoints.ts';
import type { ChangeSide } from '../../store/journal.ts';
import type { Site } from './site.ts';

/** The branch that has to move, if any, for HEAD to be as in `to`. */
export async function planMoves(
  { git, root }: Site,
  entry: Entry,
  from: Head,
  to: Head,
): Promise<BranchMove[]> {
  const { branch, head } = to;
  if (!branch) return [];
  if (branch !== from.branch) {
    const user = (await usersOfBranch(git, entry, branch)).find(({ path }) => path !== root);
    if (user)
      throw new CoppiceError(
        'refused',
        `${branch} is checked out at ${user.path}.`,
        'Switch away from it there.',
      );
  }
  const tip = branch === from.branch ? from.head : await branchTip(git, branch);
  if (tip === head) return [];
  if (!head)
    throw new CoppiceError('refused', `${branch} had no commit then, and Coppice deletes no branch here.`);
  return [{ branch, from: tip, to: head }];
}

/** Git runs in the checkout, so that the reflogs of both HEAD and the branch tell of it. */
export async function moveHead(git: Git, { from, to, moves }: ChangeSide, why: string): Promise<void> {
  for (const move of moves)
    await git.text(['update-ref', '-m', why, HEADS + move.branch, move.to, move.from ?? '']);
  if (to.branch !== from.branch || (!to.branch && to.head !== from.head)) await pointHead(git, to, why);
}

/** Takes back as much of `moveHead` as was done. */
export async function moveHeadBack(git: Git, { from, to, moves }: ChangeSide, why: string): Promise<void> {
  const now = await readHead(git);
  const isElsewhere = now.branch !== from.branch || (!from.branch && now.head !== from.head);
  if (isElsewhere && now.branch === to.branch && now.head === to.head) await pointHead(git, from, why);
  for (const move of moves) {
    if ((await branchTip(git, move.branch)) !== move.to) continue;
    if (move.from) await git.text(['update-ref', '-m', why, HEADS + move.branch, move.from, move.to]);
    else await changeRefs(git, [{ ref: HEADS + move.branch, from: move.to }]);
  }
}

async function pointHead(git: Git, { head, branch }: Head, why: string): Promise<void> {
  if (branch) await git.text(['symbolic-ref', '-m', why, 'HEAD', HEADS + branch]);
  else if (head) await git.text(['update-ref', '--no-deref', '-m', why, 'HEAD', head]);
}
