import { join } from 'node:path';
import { readConfig } from '../../git/config.ts';
import { remoteCounterpart } from '../../git/counterpart.ts';
import { countLacking, countUnshared, ifCollected, stillHolds } from '../../git/history.ts';
import type { Reader } from '../../git/reader.ts';
import { currentBranch, HEADS, REMOTES } from '../../git/refs.ts';
import type { Entry } from '../../model/entry.ts';
import type { WorktreeStatus } from '../../model/worktree.ts';
import { readText } from '../../system/files.ts';
import { gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { squashVerdict } from './squash-verdicts.ts';

/** Every branch's commit by full name, read once for all the worktrees of a repository. */
export type Tips = ReadonlyMap<string, string> & {
  /** The ref that stands for a local branch on its remote. */
  counterpartOf(branch: string): string | undefined;
};

const ORIGIN = `${REMOTES}origin/`;

export async function readTips(context: Context, commonDir: string): Promise<Tips> {
  const branches = await (await context.openReader(commonDir)).branches();
  // With nothing fetched but from origin, the config has nothing to add.
  const hasOtherRemote = branches.some(({ name }) => name.startsWith(REMOTES) && !name.startsWith(ORIGIN));
  const config = hasOtherRemote ? await readConfig(gitOf(context, { commonDir })) : undefined;
  return Object.assign(new Map(branches.map(({ name, id }) => [name, id])), {
    counterpartOf: (branch: string) => (config ? remoteCounterpart(config, branch) : ORIGIN + branch),
  });
}

/** The target as it is here, then as it is on the remote. */
export function targetTips({ target, baseRef }: Entry, tips: Tips): string[] {
  const refs = target ? [HEADS + target, REMOTES + baseRef, tips.counterpartOf(target)] : [];
  return [...new Set(refs.flatMap((ref) => tips.get(ref ?? '') ?? []))];
}

/** Where a worktree's commits stand against its target. `fork` is where its own work begins. */
export type Divergence = Pick<WorktreeStatus, 'merged'> & {
  fork: string;
  ahead: number;
  /** The commits that it lacks of the target, here or on the fetched remote. */
  behind: number;
  unpushed: number;
  /** Why it is not known whether it was squash-merged. Its commits then count as not merged. */
  doubt?: string;
};

export async function divergenceOf(
  context: Context,
  entry: Entry,
  head: string,
  tips: Tips,
): Promise<Divergence> {
  const reader = await context.openReader(entry.commonDir);
  const targets = targetTips(entry, tips);
  const [main = entry.baseCommit] = targets;
  const againstMain = await compare(reader, head, main);
  const fork =
    againstMain.ahead === 0
      ? head
      : await forkPoint(context, entry, head, [...targets, entry.baseCommit], againstMain);
  const ahead =
    fork === main || againstMain.ahead === 0 ? againstMain.ahead : (await compare(reader, head, fork)).ahead;
  const hasOtherTip = targets.some((commit) => commit !== main && commit !== head && commit !== fork);
  const behind = hasOtherTip ? await countLacking(gitOf(context, entry), head, targets) : againstMain.behind;
  const divergence = { fork, ahead, behind, unpushed: 0 };
  if (await isMergedOnForge(context, entry, head)) return { ...divergence, merged: 'merged' };
  if (ahead === 0) {
    if (head === entry.baseCommit || entry.synced?.includes(head))
      return { ...divergence, unpushed: await unshared(context, entry, head, tips, againstMain.ahead) };
    return { ...divergence, merged: 'merged' };
  }
  const { squashed, doubt } = await squashVerdict(context, entry, { head, fork, targets });
  if (squashed) return { ...divergence, merged: 'squash-merged' };
  return { ...divergence, doubt, unpushed: await unshared(context, entry, head, tips, againstMain.ahead) };
}

/** All that `divergenceOf` depends on. With no local target it depends on tags too, which are not known. */
export function divergenceInputs(entry: Entry, head: string, tips: Tips): unknown[] | undefined {
  if (!entry.target || !tips.has(HEADS + entry.target)) return undefined;
  const remotes = [...tips].flatMap(([ref, commit]) => (ref.startsWith(REMOTES) ? commit : []));
  return [
    head,
    entry.baseCommit,
    entry.synced?.at(-1),
    entry.merge?.commit,
    entry.mergedOnForge?.commit,
    targetTips(entry, tips),
    remotes,
    readText(join(entry.commonDir, 'shallow')),
  ];
}

/** Whether all the work up to `commit` is on the target, by a merge or a squash. */
export async function landedElsewhere(context: Context, entry: Entry, commit: string): Promise<boolean> {
  return (
    (await divergenceOf(context, entry, commit, await readTips(context, entry.commonDir))).merged !==
    undefined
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
  return forkPoint(context, entry, fork, targets, { behind: 1 });
}

/** However the forge merged it, and whether or not that has been fetched. */
async function isMergedOnForge(context: Context, entry: Entry, head: string): Promise<boolean> {
  const landed = entry.mergedOnForge?.commit;
  return landed !== undefined && stillHolds(gitOf(context, entry), landed, head);
}

function compare(reader: Reader, commit: string, other: string) {
  return commit === other ? { ahead: 0, behind: 0 } : reader.aheadBehind(commit, other);
}

/** The newest commit that `head` shares with any of `others`. A local target may be behind the base. */
async function forkPoint(
  context: Context,
  entry: Entry,
  head: string,
  others: string[],
  { behind }: { behind: number },
) {
  const reader = await context.openReader(entry.commonDir);
  const [main = head, ...rest] = new Set(others);
  let fork = behind === 0 ? main : await reader.mergeBase(head, main);
  for (const other of rest.filter((commit) => commit !== fork)) {
    // The base commit of a worktree that was rebased long ago may have been collected.
    const shared = await reader
      .mergeBase(head, other)
      .catch((error) => ifCollected(gitOf(context, entry), [other], error, undefined));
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
