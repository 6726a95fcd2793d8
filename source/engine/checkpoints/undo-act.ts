import { editTree } from '../../git/edit-tree.ts';
import { diffTrees, type TreeChange } from '../../git/objects.ts';
import { reverting } from '../../git/trees.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { someOf } from '../../model/text.ts';
import type { Act } from '../../store/checkpoints.ts';
import { withScratch } from '../../store/scratch.ts';
import { foldersOf, fromRaw, parentOf, prefixesOf } from '../../system/raw-path.ts';
import type { Context } from '../core/context.ts';
import { captureState } from './capture.ts';
import { type Change, changeCheckouts } from './change.ts';
import { changesBetween, isLeftOutOf, isOnlySubmodule, isSameItem } from './differences.ts';
import { expectNoTurn } from './during-turn.ts';
import { readState } from './keep.ts';
import { planMoves } from './move-head.ts';
import { noticeOf } from './notice.ts';
import { siteOf } from './site.ts';
import { type CheckoutState, hasSameHead, hasSameOperation } from './state.ts';

/** Reverses a worktree's latest act. Later work on other files stays. The caller holds `pathsToLock` its sides. */
export async function undoAct(context: Context, entry: Entry, act: Act): Promise<void> {
  if (act.sides.some(({ side }) => side === 'worktree')) expectNoTurn(context, entry);
  const changes: Change[] = [];
  for (const side of [...act.sides].reverse()) changes.push(await reverse(context, entry, act, side));
  await changeCheckouts(context, entry, {
    act: 'undo',
    changes,
    record(history) {
      history.acts.pop();
      if (act.kind !== 'rewind') return;
      // An agent that never heard of the rewind need not hear of this.
      history.notice = history.notice ? act.noticeBefore : noticeOf('the user has undone the last rewind.');
    },
  });
}

async function reverse(
  context: Context,
  entry: Entry,
  { kind }: Act,
  done: Act['sides'][number],
): Promise<Change> {
  const { side } = done;
  const site = siteOf(context, entry, side);
  const { git, root } = site;
  const read = async (kept: typeof done.before) => {
    const state = await readState(context, entry, kept);
    return side === 'worktree' && state.branch === state.ownBranch
      ? { ...state, branch: entry.branch }
      : state;
  };
  const [before, after] = await Promise.all([read(done.before), read(done.after)]);
  const refuse = (what: string) =>
    new CoppiceError(
      'refused',
      `The ${kind} of "${entry.name}" cannot be undone, as that would overwrite later work in ${root}: ${what}.`,
      kind === 'rewind'
        ? `"coppice rewind ${entry.name} --to N" keeps that work, and goes to any turn.`
        : undefined,
    );
  const files = await changesBetween(git, before, after);
  const now = await captureState(context, entry, { side, also: files.map(({ path }) => path) });
  const movedHead = !hasSameHead(before, after);
  if (movedHead && !hasSameHead(now, after)) throw refuse('HEAD has moved since');
  const [staged, laterFiles, laterStaged, laterCommitted] = await Promise.all([
    diffTrees(git, before.index, after.index),
    diffTrees(git, after.files, now.files),
    diffTrees(git, after.index, now.index),
    after.head && now.head ? diffTrees(git, after.head, now.head) : [],
  ]);
  const isLeftOut = isLeftOutOf(now);
  const overwritten = new Set([
    ...clashes(files, laterFiles),
    ...clashes(files, laterCommitted),
    ...clashes(staged, laterStaged),
    ...files.filter((item) => isLeftOut(item.path) && !isOnlySubmodule(item)).map(({ path }) => path),
  ]);
  if (overwritten.size > 0) throw refuse(someOf([...overwritten].map(fromRaw)));
  const [keepsExtras, keepsOperation] = [
    before.indexExtras === after.indexExtras,
    hasSameOperation(before, after),
  ];
  if (!keepsExtras && now.indexExtras !== after.indexExtras) throw refuse('the index has changed since');
  if ((movedHead || !keepsOperation) && !hasSameOperation(now, after))
    throw refuse('a merge or rebase has gone on since');

  const touched = new Set(files.map(({ path }) => path));
  // A file that was only staged since would otherwise stay in the index with its work taken back.
  const stagedSince =
    kind === 'apply' || kind === 'take-changes' ? laterStaged.filter(({ path }) => touched.has(path)) : [];
  if (stagedSince.length > 0)
    throw refuse(`${someOf(stagedSince.map(({ path }) => fromRaw(path)))}, staged since`);
  const to: CheckoutState = await withScratch(context.layout, async (scratch) => ({
    ...now,
    ...(movedHead && { head: before.head, branch: before.branch }),
    files: laterFiles.length > 0 ? await editTree(git, scratch, now.files, reverting(files)) : before.files,
    index: laterStaged.length > 0 ? await editTree(git, scratch, now.index, reverting(staged)) : before.index,
    indexExtras: keepsExtras ? now.indexExtras : before.indexExtras,
    operation: keepsOperation ? now.operation : before.operation,
    exact: [
      ...now.exact.filter(({ path }) => !touched.has(path)),
      ...before.exact.filter(({ path }) => touched.has(path)),
    ],
  }));
  if (!movedHead || before.branch === after.branch) return { side, from: now, to };
  // The act also moved the branch that it switched to. The one that it left must be where it was.
  if ((await planMoves(site, entry, now, to)).some(({ from }) => from))
    throw refuse(`${to.branch} has moved since`);
  const back = done.moves.flatMap((move) =>
    move.from && after.branch ? { branch: after.branch, from: move.to, to: move.from } : [],
  );
  return { side, from: now, to, moves: [...(await planMoves(site, entry, now, to)), ...back] };
}

/** The paths of `done` that `later` changed again, other than by putting them back. */
function clashes(done: readonly TreeChange[], later: readonly TreeChange[]): string[] {
  const original = new Map(done.map(({ path, before }) => [path, before]));
  const added = new Set(later.filter(({ change }) => change === 'A').map(({ path }) => path));
  const folders = foldersOf(added);
  const isInTheWay = (path: string) =>
    folders.has(path) || prefixesOf(parentOf(path)).some((it) => added.has(it));
  const changedAgain = later.filter((item) => {
    const was = original.get(item.path);
    return was && !isSameItem(was, item);
  });
  const displaced = done.filter(({ change, path }) => change === 'D' && isInTheWay(path));
  return [...changedAgain, ...displaced].map(({ path }) => path);
}
