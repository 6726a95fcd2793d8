import { stillHolds } from '../../git/history.ts';
import { branchTip } from '../../git/refs.ts';
import { findRepository } from '../../git/repository.ts';
import type { Card } from '../../model/card.ts';
import { CoppiceError } from '../../model/errors.ts';
import { type Base, chooseBase } from '../branches/base.ts';
import { isSquashedInto } from '../branches/earlier-squashes.ts';
import type { Context } from '../core/context.ts';

type Landing = { into: string; commit: string };

/** A base that holds the merged work of the cards that this one waited for. */
export async function baseFor(
  context: Context,
  card: Card,
  folder: string,
  baseRef: string | undefined,
): Promise<Base> {
  const repository = await findRepository(context.git, folder);
  const landings = await landingsBefore(context, card, repository.commonDir);
  const firstMissing = async ({ baseCommit }: Base) => {
    for (const landing of landings) {
      if (!(await stillHolds(context.git.at(repository.commonDir), baseCommit, landing.commit)))
        return landing;
    }
    return undefined;
  };
  const usual = await chooseBase(context, repository, { baseRef, preferLocal: true });
  const missing = await firstMissing(usual);
  if (!missing) return usual;
  if (baseRef !== undefined && usual.target !== missing.into) {
    throw new CoppiceError(
      'refused',
      `Its base ${baseRef} lacks the work that it waited for, which was merged into ${missing.into}.`,
    );
  }
  const local = await chooseBase(context, repository, { baseRef: missing.into });
  const other = await firstMissing(local);
  // A target that was rebased since holds the work under other commits.
  if (!other || other.into === missing.into) return local;
  throw new CoppiceError(
    'refused',
    `The cards that it waited for were merged into both ${missing.into} and ${other.into}.`,
  );
}

/** A card that merged nothing, such as a review, passes on what it waited for itself. */
async function landingsBefore(context: Context, card: Card, commonDir: string): Promise<Landing[]> {
  const landings: Landing[] = [];
  const earlier = new Set(card.after);
  // A Set's iterator also visits what is added on the way.
  for (const id of earlier) {
    const other = context.registry.get('cards', id);
    const landing = other && (await landingOf(context, other, commonDir));
    if (landing) landings.push(landing);
    else for (const further of other?.after ?? []) earlier.add(further);
  }
  return landings;
}

async function landingOf(context: Context, { merged, worktreeId = '' }: Card, commonDir: string) {
  if (merged) return merged.commonDir === commonDir ? merged : undefined;
  // It may have been merged with plain git.
  const entry = context.registry.get('worktrees', worktreeId);
  if (entry?.commonDir !== commonDir || !entry.target) return undefined;
  const git = context.git.at(commonDir);
  const [commit, target] = await Promise.all([branchTip(git, entry.branch), branchTip(git, entry.target)]);
  if (!commit || !target || commit === entry.baseCommit) return undefined;
  if (await stillHolds(git, target, commit)) return { into: entry.target, commit };
  // After a squash, the target's own tip stands for the work.
  const isSquashed = await isSquashedInto(context, entry, {
    fork: entry.baseCommit,
    tip: commit,
    target,
  }).catch(() => false);
  return isSquashed ? { into: entry.target, commit: target } : undefined;
}
