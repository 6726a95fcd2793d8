import { remotesContaining } from '../../git/history.ts';
import { describeMoment, describePoint, type RewindResult } from '../../model/checkpoint.ts';
import { type Entry, toRecord } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { type History, readHistory } from '../../store/checkpoints.ts';
import { fromRaw } from '../../system/raw-path.ts';
import { gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { currentEntry } from '../core/lookup.ts';
import { withPathsLocked } from '../core/operation.ts';
import { stage } from '../core/stage.ts';
import { changeCheckouts } from './change.ts';
import { expectNoTurn } from './during-turn.ts';
import { keepState, readState, withHistory } from './keep.ts';
import { noticeOf } from './notice.ts';
import { planRewind } from './rewind-plan.ts';
import { findTurn } from './scopes.ts';
import { type CheckoutState, hasSameHead, hasSameIndex, hasSameOperation } from './state.ts';
import { close, listState, openTurn } from './turns.ts';

type Options = { to?: number; before?: number; dryRun?: boolean };

/** Puts a worktree as it was at the end of turn `to`, or at the start of turn `before`, by default the last. */
export function rewind(context: Context, seen: Entry, options: Options = {}): Promise<RewindResult> {
  return withPathsLocked(context, [seen.path], async () => {
    const entry = currentEntry(context.registry, seen, 'live');
    expectNoTurn(context, entry);
    const { kept, ...point } = findPoint(entry, readHistory(context.layout, entry.id), options);
    const plan = await planRewind(context, entry, kept && (await readState(context, entry, kept)));
    const { from, to: goal } = plan;
    const isSame = hasSameHead(from, goal) && hasSameIndex(from, goal) && hasSameOperation(from, goal);
    const result = {
      ...point,
      changed: !isSame || plan.files.length > 0,
      files: plan.files.map(fromRaw),
      leftAlone: plan.leftAlone.map(fromRaw),
      ...(await droppedBy(context, entry, from, goal)),
      worktree: toRecord(entry),
    };
    if (options.dryRun || !result.changed) return result;
    const carryOut = async () => {
      await listPresent(context, entry, from);
      await changeCheckouts(context, entry, {
        act: 'rewind',
        changes: [{ side: 'worktree', from, to: goal }],
        record(history) {
          history.notice = noticeOf(
            `the user ran a rewind of this worktree to ${describePoint(point)} of ${history.turns.length}, which took back the work after that.`,
          );
        },
      });
    };
    await stage(context, 'rewind', entry, carryOut, () => ({ detail: describePoint(point) }));
    return result;
  });
}

/** Without `kept`, it is the end of a turn whose process died: the present. */
function findPoint(entry: Entry, history: History, { to, before }: Options) {
  if (to !== undefined && before !== undefined)
    throw new CoppiceError('usage', 'Give "to" or "before", not both.');
  const last = history.turns.findLast(({ kind }) => kind !== 'rewind');
  const turn = findTurn(entry, history, to === undefined ? (before ?? last?.n ?? 1) : Math.max(to, 1));
  // A checkpoint made by hand is itself the place to come back to.
  const edge =
    to === 0 || before || (to === undefined && turn.kind === 'turn') ? ('start' as const) : ('end' as const);
  const kept = edge === 'start' ? turn.before : turn.after;
  if (kept || (edge === 'end' && turn.endedAt === undefined)) return { turn: turn.n, edge, kept };
  throw new CoppiceError(
    'not-found',
    `No checkpoint was taken ${describeMoment({ turn: turn.n, edge })}: ${turn.error}`,
    `Choose another: coppice turns ${entry.name}`,
  );
}

/** Work that no turn ended with gets a place in the list, so that it can be reached even when `undo` cannot. */
function listPresent(context: Context, entry: Entry, state: CheckoutState): Promise<void> {
  return withHistory(context, entry, async (history) => {
    const open = openTurn(history);
    if (open)
      return close(context, entry, history, open, {
        state,
        kept: await keepState(context, entry, history, state),
      });
    const listed = [history.turns[0]?.before, ...history.turns.map(({ after }) => after)];
    for (const kept of listed.reverse()) {
      const other = kept?.files === state.files && (await readState(context, entry, kept));
      if (other && hasSameHead(other, state) && hasSameIndex(other, state)) return;
    }
    await listState(context, entry, history, state, { kind: 'rewind', label: 'Before a rewind' });
  });
}

async function droppedBy(context: Context, entry: Entry, from: CheckoutState, to: CheckoutState) {
  const git = gitOf(context, entry);
  if (!from.head || !to.head || from.head === to.head) return { droppedCommits: 0, pushedTo: [] };
  const range = [from.head, `^${to.head}`];
  const dropped = await git.lines(['rev-list', '--first-parent', ...range, '--']);
  const [oldest] = dropped.slice(-1);
  // What came in from the target is on a remote too, but was never pushed from here.
  const own = (name: string) => [from.branch, entry.branch].some((branch) => name.endsWith(`/${branch}`));
  const remotes = oldest ? await remotesContaining(git, oldest) : [];
  const pushedTo = remotes.some(own)
    ? remotes.filter(own)
    : remotes.filter((name) => !name.endsWith('/HEAD'));
  return { droppedCommits: dropped.length, pushedTo };
}
