import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readConfig, setBranchConfig } from '../../git/config.ts';
import { readReflog } from '../../git/reflog.ts';
import { branchTip, changeRefs, createBranch, HEADS } from '../../git/refs.ts';
import { usersOfBranch } from '../../git/worktrees.ts';
import { type Entry, ownsBranch } from '../../model/entry.ts';
import { branchFor } from '../../model/names.ts';
import { lstat } from '../../system/files.ts';
import { gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';

// Callers hold the repository lock.

/** The branch's reflog begins with this, which proves that one operation made it and may take it back. */
const signatureOf = ({ id, lastActiveAt }: Entry) => `branch: Created by coppice (${id} ${lastActiveAt})`;

export const signedId = (reflog: string) => /Created by coppice \(([\w-]{36}) /.exec(reflog)?.[1];

export const isSignedFor = (entry: Entry, reflog: string) => reflog.includes(signatureOf(entry));

/** The record says who made it. But a name that a person could choose may have gone to another branch since. */
export async function isOwnBranch(context: Context, entry: Entry): Promise<boolean> {
  if (!ownsBranch(entry)) return false;
  if (entry.branch === branchFor(entry.name)) return true;
  const reflog = await readReflog(gitOf(context, entry), entry.commonDir, HEADS + entry.branch);
  return signedId(reflog) !== undefined || !/^0+ /.test(reflog);
}

export function createSignedBranch(
  context: Context,
  entry: Entry,
  branch: string,
  commit: string,
): Promise<void> {
  return createBranch(gitOf(context, entry), branch, commit, signatureOf(entry));
}

/** Deletes `branch` only if the operation on `entry` made it. Since a crash, a person may have committed to it. */
export async function takeBackBranch(
  context: Context,
  entry: Entry,
  branch: string,
  { evenIfMoved = false } = {},
) {
  const git = gitOf(context, entry);
  const tip = await branchTip(git, branch);
  if (!tip) return;
  const reflog = await readReflog(git, entry.commonDir, HEADS + branch);
  const madeAt = reflog
    .split('\n')
    .find((line) => isSignedFor(entry, line))
    ?.split(' ')[1];
  if (madeAt) await deleteBranch(context, entry, branch, evenIfMoved ? tip : madeAt);
}

/** Deletes a branch that is still at `tip` and that no checkout uses. Otherwise says why not. */
export async function deleteBranch(context: Context, entry: Entry, branch: string, tip: string) {
  const git = gitOf(context, entry);
  const [[user], now, config] = await Promise.all([
    usersOfBranch(git, entry, branch),
    branchTip(git, branch),
    readConfig(git),
  ]);
  if (user) return `it is checked out at ${user.path}`;
  if (now && now !== tip) return 'it has moved';
  if (now) await changeRefs(git, [{ ref: HEADS + branch, from: tip }]);
  if (config.section(`branch.${branch}`).length > 0) await setBranchConfig(git, branch, []);
  return undefined;
}

const STALE_AFTER_MS = 1000;

export function clearStaleRefLocks({ commonDir }: Entry, refs: readonly string[]): Promise<void> {
  return clearIfStale(refs.map((ref) => join(commonDir, `${ref}.lock`)));
}

/** Git holds these locks for an instant. One that outlasts that was left by the crash being recovered from. */
export async function clearIfStale(lockFiles: readonly string[]): Promise<void> {
  const locks = lockFiles
    .map((path) => ({ path, ctimeMs: lstat(path)?.ctimeMs }))
    .filter(({ ctimeMs }) => ctimeMs);
  if (locks.length > 0) await sleep(STALE_AFTER_MS);
  for (const { path, ctimeMs } of locks)
    if (lstat(path)?.ctimeMs === ctimeMs) fs.rmSync(path, { force: true });
}
