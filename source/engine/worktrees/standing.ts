import { join } from 'node:path';
import { countUnshared } from '../../git/history.ts';
import type { Reader } from '../../git/reader.ts';
import { currentBranch, HEADS, REMOTES } from '../../git/refs.ts';
import type { Entry } from '../../model/entry.ts';
import type { WorktreeStatus } from '../../model/worktree.ts';
import { readText } from '../../system/files.ts';
import type { Context } from '../context.ts';
import { gitOf } from './checkout.ts';
import { isSquashedInto } from './earlier-squashes.ts';

/** Every branch's commit by full name, read once for all the worktrees of a repository. */
export type Tips = ReadonlyMap<string, string>;

export async function readTips(context: Context, commonDir: string): Promise<Tips> {
  return new Map((await (await context.openReader(commonDir)).branches()).map(({ name, id }) => [name, id]));
}

/** The target as it is here, then as it is on the remote. */
export function targetTips({ target, baseRef }: Entry, tips: Tips): string[] {
  const refs = target ? [HEADS + target, REMOTES + baseRef, `${REMOTES}origin/${target}`] : [];
  return [...new Set(refs.flatMap((ref) => tips.get(ref) ?? []))];
}

/** Where a worktree's commits stand against its target. `fork` is where its own work begins. */
export type Standing = { fork: string; ahead: number; behind: number; unpushed: number } & Pick<
  WorktreeStatus,
  'merged'
>;

export async function standingOf(
  context: Context,
  entry: Entry,
  head: string,
  tips: Tips,
): Promise<Standing> {
  const reader = await context.openReader(entry.commonDir);
  const targets = targetTips(entry, tips);
  const [main = entry.baseCommit] = targets;
  const againstMain = await compare(reader, head, main);
  const fork =
    againstMain.ahead === 0
      ? head
      : await forkPoint(reader, head, [...targets, entry.baseCommit], againstMain);
  const ahead =
    fork === main || againstMain.ahead === 0 ? againstMain.ahead : (await compare(reader, head, fork)).ahead;
  const standing = { fork, ahead, behind: againstMain.behind, unpushed: 0 };
  if (ahead === 0) {
    if (head === entry.baseCommit)
      return { ...standing, unpushed: await unshared(context, entry, head, tips, againstMain.ahead) };
    return { ...standing, merged: 'merged' };
  }
  if (await squashedInto(context, entry, { head, fork, targets }))
    return { ...standing, merged: 'squash-merged' };
  return { ...standing, unpushed: await unshared(context, entry, head, tips, againstMain.ahead) };
}

/** All that `standingOf` depends on. With no local target it depends on tags too, which are not known. */
export function standingInputs(entry: Entry, head: string, tips: Tips): unknown[] | undefined {
  if (!entry.target || !tips.has(HEADS + entry.target)) return undefined;
  const remotes = [...tips].flatMap(([ref, commit]) => (ref.startsWith(REMOTES) ? commit : []));
  return [
    head,
    entry.baseCommit,
    targetTips(entry, tips),
    remotes,
    readText(join(entry.commonDir, 'shallow')),
  ];
}

/** Whether all the work up to `commit` is on the target, by a merge or a squash. */
export async function landedElsewhere(context: Context, entry: Entry, commit: string): Promise<boolean> {
  return (
    (await standingOf(context, entry, commit, await readTips(context, entry.commonDir))).merged !== undefined
  );
}

/** Where all that a merge would land begins: before `fork`, if the base holds work that the target lacks. */
export async function forkFromTarget(
  context: Context,
  entry: Entry,
  fork: string,
  tips: Tips,
): Promise<string> {
  const targets = targetTips(entry, tips);
  if (fork !== entry.baseCommit || targets.length === 0 || targets.includes(fork)) return fork;
  return forkPoint(await context.openReader(entry.commonDir), fork, targets, { behind: 1 });
}

function compare(reader: Reader, commit: string, other: string) {
  return commit === other ? { ahead: 0, behind: 0 } : reader.aheadBehind(commit, other);
}

/** The newest commit that `head` shares with any of `others`. A local target may be behind the base. */
async function forkPoint(reader: Reader, head: string, others: string[], { behind }: { behind: number }) {
  const [main = head, ...rest] = new Set(others);
  let fork = behind === 0 ? main : await reader.mergeBase(head, main);
  for (const other of rest.filter((commit) => commit !== fork)) {
    // The base commit of a worktree that was rebased long ago may have been collected.
    const shared = await reader.mergeBase(head, other).catch(() => undefined);
    if (shared && shared !== fork && (!fork || (await reader.mergeBase(shared, fork)) === fork))
      fork = shared;
  }
  return fork ?? main;
}

async function unshared(context: Context, entry: Entry, head: string, tips: Tips, aheadOfTarget: number) {
  const local = entry.target && tips.get(HEADS + entry.target);
  if (!local) {
    // With no target, a commit is safe on any tag, or any branch but those that it was made on.
    const onBranch = await currentBranch(context.git.at(entry.adminDir)).catch(() => undefined);
    const branchesExcept = [entry.branch, onBranch ?? entry.branch];
    return countUnshared(gitOf(context, entry), [head], { branchesExcept });
  }
  const hasRemotes = [...tips.keys()].some((ref) => ref.startsWith(REMOTES));
  return hasRemotes && aheadOfTarget > 0
    ? countUnshared(gitOf(context, entry), [head], { commits: [local] })
    : aheadOfTarget;
}

/** Commits never change, so neither does the answer. */
const squashVerdicts = new Map<string, boolean>();

async function squashedInto(
  context: Context,
  entry: Entry,
  work: { head: string; fork: string; targets: string[] },
) {
  for (const target of work.targets.filter((commit) => commit !== work.fork)) {
    const key = `${work.head} ${work.fork} ${target} ${entry.merge?.commit}`;
    if (squashVerdicts.size > 5000) squashVerdicts.clear();
    // With unrelated histories the question has no answer, which counts as no.
    const ask = () =>
      isSquashedInto(context, entry, { fork: work.fork, tip: work.head, target }).catch(() => false);
    squashVerdicts.set(key, squashVerdicts.get(key) ?? (await ask()));
    if (squashVerdicts.get(key)) return true;
  }
  return false;
}
