import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { refreshEntries, refreshIndex } from '../../git/index-file.ts';
import type { TreeChange } from '../../git/objects.ts';
import { readHead } from '../../git/refs.ts';
import type { ActKind } from '../../model/checkpoint.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError, messageOf } from '../../model/errors.ts';
import { someOf } from '../../model/text.ts';
import type { Act, BranchMove, History } from '../../store/checkpoints.ts';
import type { ChangeIntent } from '../../store/journal.ts';
import { allEnded } from '../../system/all-ended.ts';
import { exists, lstat } from '../../system/files.ts';
import { fromRaw, type RawPath } from '../../system/raw-path.ts';
import { exchangeFiles, stagingFor, stampFiles } from '../checkout/exchange-files.ts';
import { fileAt, keepAlso } from '../checkout/whole-files.ts';
import { type Context, uninterruptible } from '../core/context.ts';
import { mayChangeUnseen, stampOf } from './cache.ts';
import { captureState } from './capture.ts';
import { ballastOf, finishOrTakeBack } from './change-recovery.ts';
import { changesBetween, findBlocked } from './differences.ts';
import { expectNoSandbox } from './during-turn.ts';
import { lockIndex, unlockIndex } from './index-lock.ts';
import { keepState, withHistory } from './keep.ts';
import { moveHead, planMoves } from './move-head.ts';
import {
  filesExchange,
  newIndexOf,
  oldIndexOf,
  operationExchange,
  type Planned,
  prepareChange,
} from './prepare-change.ts';
import { siteOf } from './site.ts';
import { type CheckoutState, hasSameHead, hasSameIndex, type Side } from './state.ts';

const MAX_ACTS = 100;
const BALLAST_BYTES = 64 * 1024;

export type Change = {
  side: Side;
  /** It has just been captured. */
  from: CheckoutState;
  to: CheckoutState;
  /** Without these, the branch that `to` is on goes to its `head`. */
  moves?: BranchMove[];
  /** The difference between their trees of files, if the caller has it already. */
  treeChanges?: readonly TreeChange[];
};

/** An `undo` is not itself recorded. `record` makes further changes to the history, as part of the act. */
type Request = {
  act: ActKind | 'undo';
  changes: Change[];
  record?(history: History, act: Act['sides']): void;
};

/** What to lock for a change. The source checkout goes by its repository's merge queue. */
export const pathsToLock = (entry: Entry, sides: readonly Side[]): string[] =>
  sides.includes('source') ? [entry.commonDir, entry.path] : [entry.path];

/** Puts checkouts in other states, all or none, and records that for `undo`. The caller holds `pathsToLock`. */
export async function changeCheckouts(context: Context, entry: Entry, { act, changes, record }: Request) {
  const planned: Planned[] = [];
  for (const change of changes) planned.push(await plan(context, entry, change));
  const sides = planned.map(({ side }) => side);
  const places = pathsToLock(
    entry,
    sides.map(({ side }) => side),
  );
  const intent: ChangeIntent = { operation: 'change', entry, places, act, id: randomUUID(), sides };
  context.journal.write(intent);
  let failure: unknown;
  try {
    const [kept, ready] = await allEnded([keepSides(context, intent, planned), prepareAll(context, planned)]);
    await carryOut(context, intent, ready);
    await withHistory(context, entry, (history) => {
      if (act !== 'undo') {
        const done = { kind: act, at: context.host.now(), sides: kept, noticeBefore: history.notice };
        history.acts = [...history.acts, done].slice(-MAX_ACTS);
      }
      record?.(history, kept);
      history.prepared = undefined;
      history.lastChange = intent.id;
    });
  } catch (error) {
    failure = error;
  }
  const refreshing = failure ? undefined : Promise.all(planned.map(refresh));
  const ending = finishOrTakeBack(uninterruptible(context), intent).catch((error) => {
    if (failure) throw failure;
    context.notify('warning', `The next command will tidy up after the ${act}: ${messageOf(error)}`);
    return true;
  });
  const [isDone] = await allEnded([ending, refreshing]);
  if (!isDone) throw failure;
}

function keepSides(context: Context, { entry, act }: ChangeIntent, planned: readonly Planned[]) {
  return withHistory(context, entry, async (history) => {
    const sides: Act['sides'] = [];
    for (const { from, to, side } of planned) {
      const displaced = side.moves.flatMap((move) => (move.from && move.from !== from.head ? move.from : []));
      const before = await keepState(context, entry, history, from, displaced);
      const after = act === 'undo' ? before : await keepState(context, entry, history, to);
      sides.push({ side: side.side, before, after, moves: side.moves });
    }
    return sides;
  });
}

/** Between two clean states, only the files that were written are new to the index. */
function refresh({ site, from, to, files }: Planned): Promise<void> {
  if (from.index !== from.files || to.index !== to.files) return refreshIndex(site.git);
  return refreshEntries(
    site.git,
    files.flatMap(({ change, path }) => (change === 'D' ? [] : path)),
  );
}

async function plan(context: Context, entry: Entry, change: Change): Promise<Planned> {
  const { side, from, to, moves, treeChanges } = change;
  const site = siteOf(context, entry, side);
  const { root, gitDir } = site;
  if (side === 'worktree' && !(hasSameHead(from, to) && hasSameIndex(from, to)))
    expectNoSandbox(context, entry);
  const files = await changesBetween(site.git, from, to, treeChanges);
  const blocked = findBlocked(root, from, files).map(({ path }) => fromRaw(path));
  if (blocked.length > 0) {
    throw new CoppiceError(
      'refused',
      `Nothing was changed: that would overwrite ${someOf(blocked)} in ${root}, of which Coppice has no copy.`,
      'Move what is there out of the way, then try again.',
    );
  }
  const described = {
    side,
    root,
    gitDir,
    staging: stagingFor(root, gitDir, entry.id),
    gitStaging: join(gitDir, `coppice-change-${entry.id}`),
    from: { head: from.head, branch: from.branch },
    to: { head: to.head, branch: to.branch },
    moves: moves ?? (await planMoves(site, entry, from, to)),
  };
  return { site, from, to, files, side: described };
}

type Ready = { one: Planned; steps: Awaited<ReturnType<typeof prepareChange>> };

async function prepareAll(context: Context, planned: readonly Planned[]): Promise<Ready[]> {
  const ready = [];
  for (const one of planned) {
    fs.mkdirSync(one.side.gitStaging);
    fs.writeFileSync(ballastOf(one.side), Buffer.alloc(BALLAST_BYTES, 1));
    ready.push({ one, steps: await prepareChange(one) });
    context.signal?.throwIfAborted();
  }
  return ready;
}

async function carryOut(context: Context, { entry, act }: ChangeIntent, ready: readonly Ready[]) {
  context.signal?.throwIfAborted();
  for (const { one, steps } of ready) {
    const { site, side } = one;
    await lockIndex(side);
    // From here on, the stamps show what else is written.
    const stamps = stampFiles(site.root, steps.files);
    await expectAsCaptured(context, entry, one);
    const meanwhile = (path: RawPath) => writtenMeanwhile(fromRaw(path), site.root);
    await exchangeFiles(filesExchange(side), steps.files, stamps, meanwhile);
    await exchangeFiles(
      operationExchange(side),
      steps.operation,
      stampFiles(site.gitDir, steps.operation),
      meanwhile,
    );
    const index = join(site.gitDir, 'index');
    if (exists(newIndexOf(side))) {
      if (exists(index)) await keepAlso(index, oldIndexOf(side));
      fs.renameSync(newIndexOf(side), index);
    }
    await moveHead(site.git.durably(), side, `coppice ${act}`);
    unlockIndex(side);
  }
}

const writtenMeanwhile = (what: string, root: string) =>
  new CoppiceError('refused', `Nothing was changed: ${what} in ${root} was written meanwhile.`, 'Try again.');

async function expectAsCaptured(
  context: Context,
  entry: Entry,
  { site, from, files }: Planned,
): Promise<void> {
  const { root, gitDir, git, side } = site;
  if (!hasSameHead(from, await readHead(git))) throw writtenMeanwhile('HEAD', root);
  const recent = files
    .map(({ path }) => path)
    .filter((path) => {
      const stats = fileAt(root, path);
      return stats && mayChangeUnseen(stats, from.seen?.at ?? 0);
    });
  if (recent.length === 0 && stampOf(lstat(join(gitDir, 'index'))) === from.seen?.indexStamp) return;
  const now = await captureState(context, entry, { side, also: recent });
  if (!hasSameIndex(from, now)) throw writtenMeanwhile('the index', root);
  const differing = new Set(
    [...(await changesBetween(git, from, now)), ...now.leftOut].map(({ path }) => path),
  );
  const known = new Set(from.leftOut.map(({ path }) => path));
  const written = recent.find((path) => differing.has(path) && !known.has(path));
  if (written) throw writtenMeanwhile(fromRaw(written), root);
}
