import fs from 'node:fs';
import type { ActKind } from '../model/checkpoint.ts';
import type { Entry, LandedMerge } from '../model/entry.ts';
import { listFolder } from '../system/files.ts';
import type { BranchMove, Head, Side } from './checkpoints.ts';
import type { Layout } from './layout.ts';
import { needsFormat2 } from './registry-format.ts';
import { readVersioned, writeVersioned } from './versioned.ts';

/** `entry` is the record as it will be once the operation is done; `places` are the paths it locks. */
type Common = { entry: Entry; places: string[] };

export type CreateIntent = Common & { operation: 'create' };
export type RemoveIntent = Common & { operation: 'remove'; withoutSnapshot?: boolean; keepBranch?: string };
export type RestoreIntent = Common & {
  operation: 'restore';
  /** Until `landing` it is undone; from then on it is finished. */
  stage: 'building' | 'landing';
  /** When the setup script began, by the file system's clock. */
  setupAt?: number;
  /** The name under which each saved branch comes back. */
  branchNames: Record<string, string>;
};
/** Its `entry` describes the scratch checkout in which a merge is being checked. */
export type CheckIntent = Common & { operation: 'check' };
export type PurgeIntent = Common & { operation: 'purge' };
export type MoveIntent = Common & {
  operation: 'merge' | 'undo';
  merge: LandedMerge;
  /** The user's checkout of the target, if there is one. */
  checkout?: string;
  /** The folder through which that checkout's files are exchanged. Without it, git wrote them in place. */
  staging?: string;
};

/** One checkout of a change. Its new files wait in `staging`, and its new index in `gitStaging`. */
export type ChangeSide = Record<'root' | 'gitDir' | 'staging' | 'gitStaging', string> & {
  side: Side;
  from: Head;
  to: Head;
  moves: BranchMove[];
};
/** Checkouts going from one state to another. It is taken back unless the worktree's history has its `id`. */
export type ChangeIntent = Common & {
  operation: 'change';
  act: ActKind | 'undo';
  id: string;
  sides: ChangeSide[];
};

export type Intent =
  ChangeIntent | CreateIntent | RemoveIntent | RestoreIntent | PurgeIntent | CheckIntent | MoveIntent;

const KNOWN_TO_FORMAT_1: readonly string[] = [
  'create',
  'remove',
  'restore',
  'purge',
  'check',
  'merge',
  'undo',
];

/** What each operation under way means to do, so that the next command can finish or undo it. */
export class Journal {
  readonly #layout: Layout;

  constructor(layout: Layout) {
    this.#layout = layout;
  }

  write(intent: Intent): void {
    const isOld =
      KNOWN_TO_FORMAT_1.includes(intent.operation) &&
      !('staging' in intent && intent.staging) &&
      !needsFormat2({ worktrees: [intent.entry], sessions: [], cards: [] });
    writeVersioned(this.#layout.journal(intent.entry.id), intent, isOld ? 1 : 2);
  }

  read(id: string): Intent | undefined {
    return readVersioned<Intent>(this.#layout.journal(id));
  }

  ids(): string[] {
    const files = listFolder(this.#layout.journal()).filter((name) => name.endsWith('.json'));
    return files.map((name) => name.slice(0, -'.json'.length));
  }

  /** Leaves out an unreadable intent, which must not stop work on other worktrees. */
  pending(): Intent[] {
    return this.ids().flatMap((id) => {
      try {
        return this.read(id) ?? [];
      } catch {
        return [];
      }
    });
  }

  clear(id: string): void {
    fs.rmSync(this.#layout.journal(id), { force: true });
  }
}
