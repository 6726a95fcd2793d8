import { editTree } from '../../git/edit-tree.ts';
import { mergeTrees } from '../../git/merge.ts';
import { diffTrees, writeOwnCommit } from '../../git/objects.ts';
import { readHead, treeOf } from '../../git/refs.ts';
import { reverting } from '../../git/trees.ts';
import type { LeftOutFile } from '../../model/checkpoint.ts';
import { type Entry, isLive } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { type History, readHistory, type StoredTurn } from '../../store/checkpoints.ts';
import { readManifest } from '../../store/manifest.ts';
import { withScratch } from '../../store/scratch.ts';
import { fromRaw } from '../../system/raw-path.ts';
import { divergenceOf, readTips } from '../branches/divergence.ts';
import { gitForMerging, gitIn, gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { captureState } from './capture.ts';
import { keepObjects, withHistory } from './keep.ts';

type Trees = { from: string; to: string; leftOut: LeftOutFile[] };

/** The trees around a turn. One that has not ended goes up to the present. */
export async function treesOfTurn(context: Context, entry: Entry, n: number): Promise<Trees> {
  const {
    before,
    after,
    shown,
    endedAt,
    leftOut = [],
    error,
  } = findTurn(entry, readHistory(context.layout, entry.id), n);
  const to = endedAt === undefined ? await presentFiles(context, entry) : (shown ?? after?.files);
  if (before && to) return { from: before.files, to, leftOut };
  throw new CoppiceError('not-found', `A checkpoint of turn ${n} could not be taken: ${error}`);
}

export function findTurn({ name }: Entry, { turns }: History, n: number): StoredTurn {
  const turn = turns[n - 1];
  if (turn) return turn;
  if (turns.length > 0)
    throw new CoppiceError(
      'not-found',
      `"${name}" has no turn ${n}: its last is ${turns.length}.`,
      `See: coppice turns ${name}`,
    );
  throw new CoppiceError(
    'not-found',
    `"${name}" has no turns yet.`,
    `"coppice checkpoint ${name}" adds one by hand.`,
  );
}

/** `files` is the tree that was read, if not the present one. */
export async function markReviewed(context: Context, entry: Entry, files?: string): Promise<void> {
  const review = { files: files ?? (await presentFiles(context, entry)), fork: await forkOf(context, entry) };
  await keepObjects(context, entry, [review.files, review.fork]);
  await withHistory(context, entry, (history) => {
    history.review = review;
  });
}

/** The files at the last review, with all that has since come in from the target. Undefined if there was none. */
export async function reviewedTree(context: Context, entry: Entry): Promise<string | undefined> {
  const { review } = readHistory(context.layout, entry.id);
  if (!review) return undefined;
  const fork = await forkOf(context, entry);
  if (fork === review.fork) return review.files;
  const git = gitForMerging(context, entry);
  const onOldFork = (tree: string) =>
    writeOwnCommit(git, { tree, parents: [review.fork], message: 'Review', at: 0 });
  const [ours, theirs] = await Promise.all([onOldFork(review.files), treeOf(git, fork).then(onOldFork)]);
  const { tree, conflicts } = await mergeTrees(git, ours, theirs);
  if (conflicts.length === 0) return tree;
  // How a conflict was resolved is new to the reader, so such a file starts from what they read.
  const isConflicted = new Set(conflicts);
  const marked = (await diffTrees(git, review.files, tree)).filter(
    ({ path }) => isConflicted.has(fromRaw(path)) || path.endsWith(`~${ours}`) || path.endsWith(`~${theirs}`),
  );
  return withScratch(context.layout, (scratch) => editTree(git, scratch, tree, reverting(marked)));
}

async function presentFiles(context: Context, entry: Entry): Promise<string> {
  if (isLive(entry)) return (await captureState(context, entry)).files;
  return treeOf(gitOf(context, entry), readManifest(context.layout, entry.id).commit);
}

async function forkOf(context: Context, entry: Entry): Promise<string> {
  const { head = entry.baseCommit } = isLive(entry)
    ? await readHead(gitIn(context, entry))
    : readManifest(context.layout, entry.id);
  return (await divergenceOf(context, entry, head, await readTips(context, entry.commonDir))).fork;
}
