import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { linkedGitDir, operationUnderWay } from '../../git/admin-folder.ts';
import { stillHolds } from '../../git/history.ts';
import { refreshIndex } from '../../git/index-file.ts';
import { fastForwardBranch, fastForwardCheckout, moveBranch, switchTrees } from '../../git/merge.ts';
import { branchTip, changeRefs, HEADS, resolveCommit } from '../../git/refs.ts';
import { usersOfBranch } from '../../git/worktrees.ts';
import type { Entry, LandedMerge } from '../../model/entry.ts';
import { CoppiceError, messageOf } from '../../model/errors.ts';
import { someOf } from '../../model/text.ts';
import type { MoveIntent } from '../../store/journal.ts';
import { exists, lstat } from '../../system/files.ts';
import { isLocked, withLock } from '../../system/locks.ts';
import { fromRaw } from '../../system/raw-path.ts';
import { noteCardMerged } from '../board/merged.ts';
import type { Context } from '../context.ts';
import { lockFile, withRepository } from '../exclusive.ts';
import { expectRepository, gitOf } from '../worktrees/checkout.ts';
import { clearIfStale, clearStaleRefLocks } from '../worktrees/own-branch.ts';
import { filesInHarmsWay, revertHalfMove } from './users-checkout.ts';

const MAX_UNDOABLE = 20;
const MAX_TRIES = 6;
const RETRY_MS = 100;
const PATIENCE_MS = 30_000;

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
  const harmed = await filesInHarmsWay(context, gitInUsers(context, entry, user.path), user.path, move);
  if (harmed.length === 0) return user.path;
  throw refuse(
    `that would overwrite ${someOf(harmed.map(fromRaw), 10)} in ${user.path}`,
    'Stash or move those files first.',
  );
}

/** Moves the target and its checkout, for a merge or its undoing. The caller holds the merge queue. */
export async function moveTarget(
  context: Context,
  entry: Entry,
  operation: MoveIntent['operation'],
  merge: LandedMerge,
) {
  for (let tries = 1; ; tries++) {
    const checkout = await findCheckoutToMove(context, entry, moveOf(operation, merge));
    const places = [entry.commonDir, entry.path];
    const intent: MoveIntent = {
      operation,
      entry,
      places,
      merge: { ...merge, at: context.host.now() },
      checkout,
    };
    context.journal.write(intent);
    const failure = await withLock(moveLock(context, entry), (lock) => runGit(context, intent, lock)).catch(
      messageOf,
    );
    if (await conclude(context, intent)) return;
    // An editor that polls `git status` takes the index for a moment.
    if (!failure?.includes('index.lock') || tries === MAX_TRIES) {
      throw new CoppiceError(
        'refused',
        `${merge.into} was not moved: ${failure ?? 'something moved it back'}`,
      );
    }
    await sleep(RETRY_MS * tries);
  }
}

export async function settleMove(context: Context, intent: MoveIntent): Promise<void> {
  const { entry, merge, checkout } = intent;
  expectRepository(entry);
  const deadline = performance.now() + PATIENCE_MS;
  // Git may have outlived the process that started it. Once the branch has moved, only hooks are left to run.
  while (isLocked(moveLock(context, entry)) && !(await hasMoved(context, intent))) {
    if (performance.now() > deadline) throw new CoppiceError('locked', `git is still moving ${merge.into}.`);
    await sleep(RETRY_MS);
  }
  await clearStaleRefLocks(entry, [HEADS + merge.into, 'HEAD', 'ORIG_HEAD']);
  // Git takes the index's lock as it starts and fills it as it ends, so any other is someone else's.
  const indexLock = checkout && join(gitDirOf(entry, checkout), 'index.lock');
  const stats = indexLock ? lstat(indexLock) : undefined;
  if (indexLock && stats?.size === 0 && Math.abs(stats.ctimeMs - merge.at) < PATIENCE_MS)
    await clearIfStale([indexLock]);
  await conclude(context, intent);
}

const moveLock = ({ layout }: Context, { commonDir }: Entry) => lockFile(layout, 'move', commonDir);

async function runGit(
  context: Context,
  { operation, entry, merge, checkout }: MoveIntent,
  lock: number,
): Promise<undefined> {
  const { branch, from, to } = moveOf(operation, merge);
  const why = `coppice ${operation} ${entry.name}`;
  const git = gitInUsers(context, entry, checkout).withEnv({ GIT_REFLOG_ACTION: why });
  if (operation === 'undo') {
    if (checkout) await refreshIndex(git).then(() => switchTrees(git, from, to, lock));
    await moveBranch(git, branch, { from, to, why }, lock);
  } else if (checkout) {
    const origHead = await resolveCommit(git, 'ORIG_HEAD');
    await fastForwardCheckout(git, branch, to, lock).catch(async (error) => {
      // Git overwrites this before it tries, and the user may need it to take back a reset.
      await changeRefs(git, [{ ref: 'ORIG_HEAD', to: origHead, from }]).catch(() => {});
      throw error;
    });
  } else {
    await withRepository(context, entry.commonDir, () => fastForwardBranch(git, branch, to, lock));
  }
}

async function hasMoved(context: Context, { operation, entry, merge }: MoveIntent): Promise<boolean> {
  const git = gitOf(context, entry);
  const tip = await branchTip(git, merge.into);
  const holdsMerge = tip !== undefined && (await stillHolds(git, tip, merge.commit));
  return holdsMerge === (operation === 'merge');
}

/** The branch decides: if it moved, that is recorded; if not, the checkout is put back to match it. */
async function conclude(context: Context, intent: MoveIntent): Promise<boolean> {
  const { operation, entry, merge, checkout } = intent;
  const move = moveOf(operation, merge);
  const moved = await hasMoved(context, intent);
  if (moved) {
    await record(context, intent);
  } else if (
    checkout &&
    exists(checkout) &&
    (await branchTip(gitOf(context, entry), move.branch)) === move.from
  ) {
    await revertHalfMove(context, gitInUsers(context, entry, checkout).withoutHooks(), checkout, move);
  }
  context.journal.clear(entry.id);
  return moved;
}

/** From the entry as it was before the move, so that a second time changes nothing. */
function record({ registry, host }: Context, { operation, entry, merge }: MoveIntent): Promise<void> {
  const earlier = entry.earlierMerges ?? [];
  const merges =
    operation === 'merge' ? earlier.concat(entry.merge ?? [], merge).slice(-MAX_UNDOABLE) : earlier;
  const earlierMerges = merges.length > 1 ? merges.slice(0, -1) : undefined;
  return registry.update((change) => {
    change.patch('worktrees', entry.id, { merge: merges.at(-1), earlierMerges });
    noteCardMerged(change, entry, operation === 'merge' ? merge : undefined, host.now());
  });
}

const gitDirOf = (entry: Entry, checkout: string) => linkedGitDir(checkout) ?? entry.commonDir;

/** A merge can change hooks that are tracked files, so a sandboxed agent's merge runs none. */
function gitInUsers({ git }: Context, entry: Entry, checkout: string | undefined) {
  const allowed = entry.confined ? git.withoutHooks() : git;
  return checkout ? allowed.in(checkout) : allowed.at(entry.commonDir);
}
