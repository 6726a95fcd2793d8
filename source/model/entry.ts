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
  /** Its pull request. `landed` is a commit that is known to be in what the forge merged, since `landedAt`. */
  pullRequest?: { number: number; landed?: string; landedAt?: number };
  /** Made for a token without `operator.admin`, so nothing unattended runs a script or hook for it. */
  restricted?: boolean;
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
