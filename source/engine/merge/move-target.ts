import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { linkedGitDir, operationUnderWay } from '../../git/admin-folder.ts';
import { stillHolds } from '../../git/history.ts';
import { refreshIndex } from '../../git/index-file.ts';
import { fastForwardBranch, moveBranch } from '../../git/merge.ts';
import { branchTip, changeRefs, HEADS } from '../../git/refs.ts';
import { usersOfBranch } from '../../git/worktrees.ts';
import { type Entry, type LandedMerge, whyNoHooks } from '../../model/entry.ts';
import { CoppiceError, hasCode, messageOf } from '../../model/errors.ts';
import { someOf } from '../../model/text.ts';
import type { MoveIntent } from '../../store/journal.ts';
import { exists, isWithin, lstat, realPath } from '../../system/files.ts';
import { isLocked, withLock } from '../../system/locks.ts';
import { clearIfStale, clearStaleRefLocks } from '../branches/own-branch.ts';
import { planIn, stagingFor } from '../checkout/exchange-files.ts';
import { expectRepository, gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { lockFile, withRepository } from '../core/locks.ts';
import { noteCardMerged } from './cards.ts';
import { cannotMove, type Move, moveOf } from './move.ts';
import { switchBack, switchBackInPlace, switchCheckout } from './switch-checkout.ts';
import { expectNoHarm } from './users-checkout.ts';

const MAX_UNDOABLE = 20;
const RETRY_MS = 100;
const PATIENCE_MS = 30_000;
const NEARLY_FULL_BYTES = 1024 * 1024;

/** Refuses if the move would harm what is in the branch's checkout. */
export async function expectMovable(context: Context, entry: Entry, move: Move): Promise<void> {
  const checkout = await findCheckout(context, entry, move);
  if (checkout) await expectNoHarm(context, gitInUsers(context, entry, checkout), checkout, move);
}

/** The checkout that must move with the branch, if any. */
async function findCheckout(context: Context, entry: Entry, move: Move): Promise<string | undefined> {
  const all = await withRepository(context, entry.commonDir, () =>
    usersOfBranch(gitOf(context, entry), entry, move.branch),
  );
  const users = all.filter(({ path }) => !isWithin(realPath(context.layout.scratch()), path));
  const [user] = users;
  if (!user) return undefined;
  if (!exists(`${user.path}/.git`))
    throw cannotMove(move, `it is checked out at ${user.path}, which is missing`);
  const operation = operationUnderWay(gitDirOf(entry, user.path));
  if (operation)
    throw cannotMove(move, `a ${operation} is under way in ${user.path}`, 'Finish or abort it first.');
  if (users.length > 1)
    throw cannotMove(move, `it is checked out in ${someOf(users.map(({ path }) => path))}`);
  return user.path;
}

/** Moves the target and its checkout, which it returns, for a merge or its undoing. The caller holds the merge queue. */
export async function moveTarget(
  context: Context,
  entry: Entry,
  operation: MoveIntent['operation'],
  merge: LandedMerge,
  move: Move,
): Promise<string | undefined> {
  const checkout = await findCheckout(context, entry, move);
  const intent: MoveIntent = {
    operation,
    entry,
    places: [entry.commonDir, entry.path],
    merge: { ...merge, at: context.host.now() },
    checkout,
    staging: checkout && stagingFor(checkout, gitDirOf(entry, checkout), entry.id),
  };
  context.journal.write(intent);
  const failure = await withLock(moveLock(context, entry), (lock) =>
    carryOut(context, intent, move, lock),
  ).catch((error) => notMoved(intent, error));
  if (await conclude(context, intent)) return checkout;
  throw failure ?? notMoved(intent, 'something moved it back');
}

function notMoved({ entry, merge, checkout }: MoveIntent, error: unknown): Error {
  if (error instanceof Error && hasCode(error, 'refused')) return error;
  // Git does not always say why it could not write.
  const full = [checkout ?? entry.commonDir, entry.commonDir].filter(exists).find((folder) => {
    const { bavail, bsize } = fs.statfsSync(folder);
    return bavail * bsize < NEARLY_FULL_BYTES;
  });
  const hint = full && `The disk that holds ${full} is full. Free some space, then try again.`;
  return new CoppiceError('refused', `${merge.into} was not moved: ${messageOf(error)}`, hint);
}

export async function recoverMove(context: Context, intent: MoveIntent): Promise<void> {
  const { entry, merge, checkout, staging } = intent;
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
  const startedAt = (staging ? lstat(planIn(staging))?.mtimeMs : undefined) ?? merge.at;
  if (indexLock && stats?.size === 0 && Math.abs(stats.ctimeMs - startedAt) < PATIENCE_MS)
    await clearIfStale([indexLock]);
  await conclude(context, intent);
}

const moveLock = ({ layout }: Context, { commonDir }: Entry) => lockFile(layout, 'move', commonDir);

async function carryOut(context: Context, intent: MoveIntent, move: Move, lock: number): Promise<undefined> {
  const { operation, entry, checkout, staging } = intent;
  const { branch, from, to } = move;
  const why = `coppice ${operation} ${entry.name}`;
  const git = gitInUsers(context, entry, checkout).withEnv({ GIT_REFLOG_ACTION: why });
  if (checkout && staging) {
    await switchCheckout(context, git, { root: checkout, staging, gitDir: gitDirOf(entry, checkout) }, move);
    await moveBranch(
      git,
      branch,
      { from, to, why: operation === 'merge' ? `${why}: Fast-forward` : why },
      lock,
    );
    const origHead = operation === 'merge' ? [{ ref: 'ORIG_HEAD', to: from }] : [];
    await Promise.all([refreshIndex(git), changeRefs(git, origHead)]);
  } else if (operation === 'undo') {
    await moveBranch(git, branch, { from, to, why }, lock);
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
  const { operation, entry, merge, checkout, staging } = intent;
  const moved = await hasMoved(context, intent);
  try {
    if (!moved && checkout && exists(checkout)) {
      const git = gitInUsers(context, entry, checkout).withoutHooks();
      const move = await moveOf(git, operation, merge);
      if (staging) await switchBack(context, git, { root: checkout, staging }, move);
      else await switchBackInPlace(context, git, checkout, move);
    }
    if (staging) fs.rmSync(staging, { recursive: true, force: true });
    if (moved) await record(context, intent);
  } catch (error) {
    const state = moved
      ? 'has moved, but that is not recorded yet'
      : 'was not moved, and its checkout is not all put back yet';
    const hint = 'Mend the cause; the next command recovers it.';
    throw new CoppiceError('system', `${merge.into} ${state}: ${messageOf(error)}`, hint);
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

/** A merge can change hooks that are tracked files, so the merge of a sandboxed agent's or a stranger's work runs none. */
export function gitInUsers({ git }: Context, entry: Entry, checkout: string | undefined) {
  const allowed = whyNoHooks(entry) ? git.withoutHooks() : git;
  return checkout ? allowed.in(checkout) : allowed.at(entry.commonDir);
}
