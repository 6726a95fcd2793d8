import fs from 'node:fs';
import { basename, join } from 'node:path';
import { linkedCheckout } from '../../git/admin-folder.ts';
import { findObjects } from '../../git/objects.ts';
import { readReflog } from '../../git/reflog.ts';
import { HEADS, listRefs } from '../../git/refs.ts';
import { type Entry, isLive, ownsBranch } from '../../model/entry.ts';
import { snapshotRefFor } from '../../model/names.ts';
import { intactManifest } from '../../store/manifest.ts';
import { exists } from '../../system/files.ts';
import { signedId } from '../branches/own-branch.ts';
import { gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';

// Whatever stands at a repository's path may be another repository, or a new clone. Only what it holds tells.

/** How well a repository shows that a worktree is its own. */
export const EVIDENCE = {
  none: 0,
  /** It has the base commit, as any clone may. */
  related: 1,
  /** It also has a branch of that name or the snapshot commit, or the worktree was linked to it on a guess. */
  likely: 2,
  /** It lists the checkout, or has the branch that was made for it, or its snapshot ref. */
  proven: 3,
} as const;

export const adminDirIn = (commonDir: string, { adminDir }: Entry) =>
  join(commonDir, 'worktrees', basename(adminDir));

const guessFile = (adminDir: string) => join(adminDir, 'coppice-guessed');

/** The evidence that the repository at `commonDir` has for each of `entries`, by id. */
export async function weighEvidence(context: Context, commonDir: string, entries: readonly Entry[]) {
  const { layout, journal } = context;
  const isListed = (entry: Entry) =>
    (isLive(entry) || journal.ids().includes(entry.id)) &&
    linkedCheckout(adminDirIn(commonDir, entry)) === entry.path;
  const isGuess = (entry: Entry) => exists(guessFile(adminDirIn(commonDir, entry)));
  const weights = new Map<string, number>(entries.map(({ id }) => [id, EVIDENCE.proven]));
  const unlisted = entries.filter((entry) => !isListed(entry) || isGuess(entry));
  if (unlisted.length === 0) return weights;

  const git = gitOf(context, { commonDir });
  const refs = new Set((await listRefs(git, HEADS, snapshotRefFor(''))).map(({ name }) => name));
  // A restored worktree keeps its ref, but has gone on since.
  const open = unlisted.filter((entry) => isLive(entry) || !refs.has(snapshotRefFor(entry.id)));
  const snapshotOf = (entry: Entry) => intactManifest(layout, entry.id)?.commit ?? entry.id;
  const asked = open.flatMap((entry) => [entry.baseCommit, snapshotOf(entry)]);
  const commits = new Set((await findObjects(git, asked)).map(({ id }) => id));
  const weigh = async (entry: Entry) => {
    if (isListed(entry) || commits.has(snapshotOf(entry))) return EVIDENCE.likely;
    const hasBranch = refs.has(HEADS + entry.branch);
    const madeFor = hasBranch && signedId(await readReflog(git, commonDir, HEADS + entry.branch));
    if (madeFor === entry.id) return EVIDENCE.proven;
    if (!commits.has(entry.baseCommit) || (madeFor && ownsBranch(entry))) return EVIDENCE.none;
    return hasBranch && isLive(entry) ? EVIDENCE.likely : EVIDENCE.related;
  };
  for (const entry of open) weights.set(entry.id, await weigh(entry));
  return weights;
}

/** The evidence at the path on record. */
export async function evidenceFor(context: Context, entry: Entry): Promise<number> {
  return (await weighEvidence(context, entry.commonDir, [entry])).get(entry.id) ?? EVIDENCE.none;
}

/** Marks a link that nothing proves, so that `doctor` can still follow the true repository. */
export function markAsGuess(adminDir: string): void {
  fs.writeFileSync(guessFile(adminDir), '');
}
