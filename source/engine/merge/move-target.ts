import { linkedGitDir, operationUnderWay } from '../../git/admin-folder.ts';
import { isAncestor } from '../../git/history.ts';
import { refreshIndex } from '../../git/index-file.ts';
import { fastForwardBranch, fastForwardCheckout, moveBranch, switchTrees } from '../../git/merge.ts';
import { branchTip, HEADS } from '../../git/refs.ts';
import { usersOfBranch } from '../../git/worktrees.ts';
import type { Entry, LandedMerge } from '../../model/entry.ts';
import { CoppiceError, messageOf } from '../../model/errors.ts';
import { someOf } from '../../model/text.ts';
import type { MoveIntent } from '../../store/journal.ts';
import { exists } from '../../system/files.ts';
import { withLock } from '../../system/locks.ts';
import { fromRaw } from '../../system/raw-path.ts';
import type { Context } from '../context.ts';
import { lockFile, withRepository } from '../exclusive.ts';
import { gitOf } from '../worktrees/checkout.ts';
import { clearStaleRefLocks } from '../worktrees/own-branch.ts';
import { expectRepository } from '../worktrees/remove-steps.ts';
import { filesInHarmsWay, revertHalfMove } from './users-checkout.ts';

export type Move = { branch: string; from: string; to: string };

export function moveOf(operation: MoveIntent['operation'], { into, before, commit }: LandedMerge): Move {
  return operation === 'merge'
    ? { branch: into, from: before, to: commit }
    : { branch: into, from: commit, to: before };
}

/** The checkout that must move with the branch, if any. Refuses if the move would harm what is in it. */
export async function findCheckoutToMove(
  context: Context,
  entry: Entry,
  move: Move,
): Promise<string | undefined> {
  const users = await withRepository(context, entry.commonDir, () =>
    usersOfBranch(gitOf(context, entry), entry, move.branch),
  );
  const [user] = users;
  if (!user) return undefined;
  const refuse = (cause: string, hint?: string) =>
    new CoppiceError('refused', `${move.branch} cannot move: ${cause}.`, hint);
  if (!exists(`${user.path}/.git`)) throw refuse(`it is checked out at ${user.path}, which is missing`);
  const operation = operationUnderWay(gitDirOf(entry, user.path));
  if (operation) throw refuse(`a ${operation} is under way in ${user.path}`, 'Finish or abort it first.');
  if (users.length > 1) throw refuse(`it is checked out in ${someOf(users.map(({ path }) => path))}`);
  const harmed = await filesInHarmsWay(gitInUsers(context, entry, user.path), user.path, move);
  if (harmed.length === 0) return user.path;
  throw refuse(
    `that would overwrite ${someOf(harmed.map(fromRaw), 10)} in ${user.path}`,
    'Commit or move those files first.',
  );
}

/** Moves the target and its checkout, for a merge or its undoing. The caller holds the merge queue. */
export async function moveTarget(
  context: Context,
  entry: Entry,
  operation: MoveIntent['operation'],
  merge: LandedMerge,
) {
  const move = moveOf(operation, merge);
  const checkout = await findCheckoutToMove(context, entry, move);
  const landed = { ...merge, at: context.host.now() };
  const intent: MoveIntent = {
    operation,
    entry,
    places: [entry.commonDir, entry.path],
    merge: landed,
    checkout,
  };
  context.journal.write(intent);
  const why = `coppice ${operation} ${entry.name}`;
  const git = gitInUsers(context, entry, checkout).withEnv({ GIT_REFLOG_ACTION: why });
  const failure = await withLock(lockFile(context.layout, 'move', entry.commonDir), async (lock) => {
    if (operation === 'merge' && checkout) return fastForwardCheckout(git, move.branch, move.to, lock);
    if (operation === 'merge')
      return withRepository(context, entry.commonDir, () =>
        fastForwardBranch(git, move.branch, move.to, lock),
      );
    if (checkout) await refreshIndex(git).then(() => switchTrees(git, move.from, move.to, lock));
    return moveBranch(git, move.branch, { ...move, why }, lock);
  }).then(() => undefined, messageOf);
  if (await conclude(context, intent)) return;
  throw new CoppiceError('refused', `${move.branch} was not moved: ${failure ?? 'something moved it back'}`);
}

export async function settleMove(context: Context, intent: MoveIntent): Promise<void> {
  expectRepository(intent.entry);
  // Git may have outlived the process that started it, and holds this lock until it ends.
  await withLock(lockFile(context.layout, 'move', intent.entry.commonDir), () => {});
  await clearStaleRefLocks(intent.entry, [HEADS + intent.merge.into, 'HEAD', 'ORIG_HEAD']);
  await conclude(context, intent);
}

/** The branch decides: if it moved, that is recorded; if not, the checkout is put back to match it. */
async function conclude(
  context: Context,
  { operation, entry, merge, checkout }: MoveIntent,
): Promise<boolean> {
  const git = gitOf(context, entry);
  const move = moveOf(operation, merge);
  const tip = await branchTip(git, move.branch);
  const holdsMerge = tip !== undefined && (await isAncestor(git, merge.commit, tip).catch(() => false));
  const moved = holdsMerge === (operation === 'merge');
  if (moved) {
    await context.registry.update((change) => {
      change.patch('worktrees', entry.id, { merge: holdsMerge ? merge : undefined });
      const card = entry.ownerKind === 'workboard' ? change.get('cards', entry.ownerId ?? '') : undefined;
      if (!card || card.status === 'running') return;
      change.put('cards', {
        ...card,
        status: holdsMerge ? 'done' : 'review',
        reason: undefined,
        updatedAt: context.host.now(),
      });
    });
  } else if (checkout && tip === move.from && exists(checkout)) {
    await revertHalfMove(
      context,
      gitInUsers(context, entry, checkout).withoutHooks(),
      { path: checkout, gitDir: gitDirOf(entry, checkout) },
      move,
    );
  }
  context.journal.clear(entry.id);
  return moved;
}

const gitDirOf = (entry: Entry, checkout: string) => linkedGitDir(checkout) ?? entry.commonDir;

/** A merge can change hooks that are tracked files, so a sandboxed agent's merge runs none. */
function gitInUsers({ git }: Context, entry: Entry, checkout: string | undefined) {
  const allowed = entry.confined ? git.withoutHooks() : git;
  return checkout ? allowed.in(checkout) : allowed.at(entry.commonDir);
}
