import { join } from 'node:path';
import type { ActKind, TurnRow } from '../model/checkpoint.ts';
import type { Layout } from './layout.ts';
import { readVersioned, writeVersioned } from './versioned.ts';

/** The worktree, or the source checkout that it was made from. */
export type Side = 'worktree' | 'source';

/** A state in the chain behind the worktree's checkpoint ref: its commit there, and the tree of its files. */
export type Kept = { commit: string; files: string };

/** `shown` is the tree that its diff ends at, where that is not `after`'s. */
export type StoredTurn = TurnRow & { before?: Kept; after?: Kept; shown?: string };

export type Head = { head?: string; branch?: string };

/** Without `from`, the branch is made. */
export type BranchMove = { branch: string; from?: string; to: string };

export type Act = {
  kind: ActKind;
  at: number;
  sides: { side: Side; before: Kept; after: Kept; moves: BranchMove[] }[];
  /** What the agent had yet to be told before this act. */
  noticeBefore?: string;
};

export type History = {
  turns: StoredTurn[];
  /** Oldest first. */
  acts: Act[];
  /** The last state that was kept, so that the same one is not kept twice. */
  last?: Kept & { digest: string };
  /** Taken at a person's Enter, for the turn that it may begin. */
  prepared?: Kept;
  /** The files at `review --done`, and the commit of the target that they stood on. */
  review?: { files: string; fork: string };
  /** What the agent is told with its next prompt. */
  notice?: string;
  /** Writing a journalled change's id here is what makes it final. */
  lastChange?: string;
};

const historyFile = (layout: Layout, id: string) => join(layout.checkpoints(id), 'history.json');

/** What only makes the next checkpoint quick. */
export const checkpointCache = (layout: Layout, id: string) => join(layout.checkpoints(id), 'cache');

export function readHistory(layout: Layout, id: string): History {
  return { turns: [], acts: [], ...readVersioned<Partial<History>>(historyFile(layout, id)) };
}

export function writeHistory(layout: Layout, id: string, history: History): void {
  writeVersioned(historyFile(layout, id), history, 2);
}
