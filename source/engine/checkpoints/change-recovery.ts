import fs from 'node:fs';
import { join } from 'node:path';
import { diffTrees } from '../../git/objects.ts';
import { HEADS, readHead } from '../../git/refs.ts';
import { someOf } from '../../model/text.ts';
import { readHistory } from '../../store/checkpoints.ts';
import type { ChangeIntent, ChangeSide } from '../../store/journal.ts';
import { exists, readText } from '../../system/files.ts';
import { fromRaw } from '../../system/raw-path.ts';
import { clearIfStale } from '../branches/own-branch.ts';
import { exchangeBack } from '../checkout/exchange-files.ts';
import { expectRepository } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { unlockIndex } from './index-lock.ts';
import { moveHeadBack } from './move-head.ts';
import {
  digestOfIndex,
  filesExchange,
  indexDigestOf,
  newIndexOf,
  oldIndexOf,
  operationExchange,
} from './prepare-change.ts';

/** Deleting it gives a full disk the room to move a branch back. */
export const ballastOf = ({ gitStaging }: ChangeSide) => join(gitStaging, 'ballast');

export async function recoverChange(context: Context, intent: ChangeIntent): Promise<void> {
  const { commonDir } = intent.entry;
  expectRepository(intent.entry);
  await clearIfStale(
    intent.sides.flatMap(({ gitDir, moves }) => [
      join(gitDir, 'HEAD.lock'),
      ...moves.map(({ branch }) => join(commonDir, `${HEADS}${branch}.lock`)),
    ]),
  );
  await finishOrTakeBack(context, intent);
}

/** Takes back a change that the history does not record, and clears up. Returns whether it stands. Repeatable. */
export async function finishOrTakeBack(context: Context, intent: ChangeIntent): Promise<boolean> {
  const isDone = readHistory(context.layout, intent.entry.id).lastChange === intent.id;
  for (const side of [...intent.sides].reverse()) {
    if (!isDone && exists(side.gitStaging) && exists(side.root)) await takeBack(context, intent, side);
    unlockIndex(side);
    // The plans go first: one whose files were half deleted would be misread.
    for (const { staging } of [filesExchange(side), operationExchange(side)])
      fs.rmSync(join(staging, 'plan.json'), { force: true });
    fs.rmSync(oldIndexOf(side), { force: true });
    for (const folder of [side.staging, side.gitStaging]) fs.rmSync(folder, { recursive: true, force: true });
  }
  context.journal.clear(intent.entry.id);
  return isDone;
}

/** What a person has done since a crash stays. */
async function takeBack(context: Context, { act }: ChangeIntent, side: ChangeSide): Promise<void> {
  const { root, gitDir, from, to } = side;
  const git = context.git.withoutHooks().durably().at(gitDir, root);
  fs.rmSync(ballastOf(side), { force: true });
  const { head } = await readHead(git);
  const hasNewIndex = exists(oldIndexOf(side)) && !exists(newIndexOf(side));
  const hasGoneOn = head !== from.head && head !== to.head;
  // They have committed on top of the new state, so that is the one to keep.
  if (hasGoneOn && hasNewIndex) return;
  const committed = hasGoneOn && head && from.head ? await diffTrees(git, from.head, head) : [];
  await moveHeadBack(git, side, `coppice ${act}: taken back`);
  if (hasNewIndex && (await digestOfIndex(git)) === readText(indexDigestOf(side)))
    fs.renameSync(oldIndexOf(side), join(gitDir, 'index'));
  else if (hasNewIndex) context.notify('warning', `Staged meanwhile, so not put back: the index of ${root}.`);
  await exchangeBack(operationExchange(side), new Set());
  const rewritten = await exchangeBack(filesExchange(side), new Set(committed.map(({ path }) => path)));
  if (rewritten.length > 0)
    context.notify(
      'warning',
      `Written meanwhile, so not put back: ${someOf(rewritten.map(fromRaw), 10)} in ${root}.`,
    );
}
