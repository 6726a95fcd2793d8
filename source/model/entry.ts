import type { RemovalReason, WorktreeRecord } from './worktree.ts';

/** A worktree as the registry stores it: the public record, and what only the engine needs. */
export type Entry = WorktreeRecord & {
  commonDir: string;
  /** Git's own folder for this worktree, `<commonDir>/worktrees/<name>`. */
  adminDir: string;
  /** Where scripts and included files come from: `repoRoot`, unless that is bare. */
  sourceRoot: string;
  baseCommit: string;
  target?: string;
  /** Nobody chose the target: it is the default branch, taken at adoption. */
  targetGuessed?: boolean;
  /** Where the local target stood when the worktree began; null if it was only on a remote. */
  targetCommit?: string | null;
  port: number;
  /** Made by someone else, so its branch is not ours to delete. */
  adopted?: boolean;
  /** A sandboxed agent has written here, so git must run nothing that it finds inside. */
  confined?: boolean;
  /** Its pull request was seen to be merged `at` this time, with all the work up to `commit`. */
  mergedOnForge?: { number: number; commit: string; at: number };
  /** Made or prompted by a token without `operator.admin`, so nothing unattended runs a script or hook for it. */
  restricted?: boolean;
  /** Its branch existed before it, here or on a remote, and is not ours to delete. */
  foreignBranch?: boolean;
  /** It holds a stranger's code: until the user agrees, it gets no secrets and runs no script or hook. */
  untrusted?: boolean;
  /** The pull request that it was opened from. */
  pullRequestNumber?: number;
  /** The commit that it last pushed. */
  pushed?: string;
  /** The target's commits that a sync has brought it up to, oldest first. */
  synced?: string[];
  /** The files that were last applied to the source checkout, and the commit that they were work on. */
  applied?: { fork: string; tree: string };
  removal?: { reason: RemovalReason; byPerson: boolean };
  merge?: LandedMerge;
  /** Those before it, oldest first, if it was kept after them. */
  earlierMerges?: LandedMerge[];
};

export type LandedMerge = {
  into: string;
  before: string;
  commit: string;
  /** The worktree's commit that was merged. */
  tip: string;
  squash: boolean;
  at: number;
  byPerson: boolean;
};

export function toRecord(entry: Entry): WorktreeRecord {
  const { id, name, repoFingerprint, repoRoot, path, branch, baseRef, ownerKind, ownerId } = entry;
  const { snapshotRef, createdAt, lastActiveAt, removedAt } = entry;
  return {
    id,
    name,
    repoFingerprint,
    repoRoot,
    path,
    branch,
    baseRef,
    ownerKind,
    ...(ownerId !== undefined && { ownerId }),
    ...(snapshotRef !== undefined && { snapshotRef }),
    createdAt,
    lastActiveAt,
    ...(removedAt !== undefined && { removedAt }),
  };
}

export function isLive(worktree: WorktreeRecord): boolean {
  return worktree.removedAt === undefined;
}

export const ownsBranch = ({ adopted, foreignBranch }: Entry): boolean => !adopted && !foreignBranch;

/** A hook may be a tracked file, or run one. */
export function whyNoHooks({ confined, untrusted }: Entry): string | undefined {
  if (untrusted) return "a hook could run a stranger's code";
  return confined ? "a hook could run a sandboxed agent's files outside the sandbox" : undefined;
}
