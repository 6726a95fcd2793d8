import { createHash } from 'node:crypto';
import { dirname } from 'node:path';
import type { ErrorReport } from '../model/errors.ts';
import type { Found } from '../model/pull-request.ts';
import { makePrivateFolder, replaceFile } from '../system/files.ts';
import { withLock } from '../system/locks.ts';
import type { Layout } from './layout.ts';
import { readVersioned, toVersioned } from './versioned.ts';

/** What a repository's forge last said, shared by every process. If it is lost, the forge is asked again. */
export type ForgeNotes = {
  /** By worktree id. `at` is when the question was put. */
  pulls: Record<string, Found & { at: number }>;
  /** When all the repository's pull requests were last asked for. */
  askedAt?: number;
  /** When an automatic gateway last failed to ask, with no UI's environment to use. */
  bareFailedAt?: number;
  /** Why the last question failed. */
  problem?: ErrorReport;
  /** How many rate limits came in a row, and when to ask again. */
  limit?: { count: number; until: number };
};

const keyOf = (commonDir: string) => createHash('sha256').update(commonDir).digest('hex').slice(0, 24);

export function readForgeNotes(layout: Layout, commonDir: string): ForgeNotes {
  try {
    const notes = readVersioned<ForgeNotes>(layout.forges(keyOf(commonDir)));
    return { ...notes, pulls: { ...notes?.pulls } };
  } catch {
    return { pulls: {} };
  }
}

/** The lock is never held while the forge is asked. */
export function changeForgeNotes<Result>(
  layout: Layout,
  commonDir: string,
  change: (notes: ForgeNotes) => Result,
) {
  const key = keyOf(commonDir);
  return withLock(layout.locks(`forge-${key}`), () => {
    const notes = readForgeNotes(layout, commonDir);
    const result = change(notes);
    makePrivateFolder(dirname(layout.forges(key)));
    replaceFile(layout.forges(key), toVersioned(notes));
    return result;
  });
}
