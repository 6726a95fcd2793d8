import { createHash } from 'node:crypto';
import type { GitConfig } from '../../git/config.ts';
import type { TreeItem } from '../../git/index-file.ts';
import type { LeftOutReason } from '../../model/checkpoint.ts';
import type { Head, Side } from '../../store/checkpoints.ts';
import type { RawPath } from '../../system/raw-path.ts';

export type { Side };

export type LeftOut = { path: RawPath; reason: LeftOutReason };

/** A file that a checkout of its blob would not give back: `raw` is the blob of its very bytes. */
export type ExactFile = TreeItem & { raw: string; permissions?: number };

/** All that a checkpoint holds of a checkout. */
export type CheckoutState = Head & {
  /** The worktree's own branch at the time, which a restore may since have renamed. */
  ownBranch: string;
  index: string;
  /** A blob of what the index holds beyond a tree, if anything: conflicts, intents to add and flags. */
  indexExtras?: string;
  /** As `git add -A` would have it. A file that is left out has its version in the index here, or none. */
  files: string;
  exact: ExactFile[];
  leftOut: LeftOut[];
  /** The files in git's own folder that make up a paused merge, rebase or cherry-pick. */
  operation: TreeItem[];
  /** Only in a state that has just been captured. `needs` are the objects that it names beyond its trees. */
  seen?: { at: number; indexStamp: string; needs: string[]; config: GitConfig };
};

export const stateAsText = ({ seen: _, ...state }: CheckoutState): string => JSON.stringify(state);

export const digestOfState = (state: CheckoutState): string =>
  createHash('sha256').update(stateAsText(state)).digest('hex');

export const hasSameHead = (one: Head, other: Head) => one.head === other.head && one.branch === other.branch;

export const hasSameIndex = (one: CheckoutState, other: CheckoutState) =>
  one.index === other.index && one.indexExtras === other.indexExtras;

export const hasSameOperation = (one: CheckoutState, other: CheckoutState) =>
  JSON.stringify(one.operation) === JSON.stringify(other.operation);
