import { editTree } from '../../git/edit-tree.ts';
import { MODE } from '../../git/index-file.ts';
import { diffTrees } from '../../git/objects.ts';
import { treeOf } from '../../git/refs.ts';
import { countWork, reverting } from '../../git/trees.ts';
import { describeLeftOut, type TurnRow } from '../../model/checkpoint.ts';
import type { Entry } from '../../model/entry.ts';
import { messageOf } from '../../model/errors.ts';
import type { Usage } from '../../model/session.ts';
import { type History, type Kept, readHistory, type StoredTurn } from '../../store/checkpoints.ts';
import { withScratch } from '../../store/scratch.ts';
import { fromRaw, toRaw, withinAny } from '../../system/raw-path.ts';
import { gitOf } from '../core/checkout.ts';
import { type Context, uninterruptible } from '../core/context.ts';
import { currentEntry } from '../core/lookup.ts';
import { withPathsLocked } from '../core/operation.ts';
import { captureState } from './capture.ts';
import { keepState, withHistory } from './keep.ts';
import type { CheckoutState } from './state.ts';

const MAX_PROMPT_CHARACTERS = 4000;
const MAX_NAMED = 200;
const NO_WORK = { files: [], added: 0, deleted: 0 };

export function listTurns({ layout }: Context, entry: Entry): TurnRow[] {
  return readHistory(layout, entry.id).turns.map(toRow);
}

const toRow = ({ before: _, after: __, shown: ___, ...row }: StoredTurn): TurnRow => row;

/** Takes the checkpoint before a turn. It ends a turn that was left open, and never throws. */
export function beginTurn(
  context: Context,
  entry: Entry,
  { prompt }: { prompt?: string } = {},
): Promise<void> {
  return withCheckpoint(context, entry, 'before', async (history, taken) => {
    const open = openTurn(history);
    if (open) await close(context, entry, history, open, taken);
    addTurn(context, history, prompt, 'error' in taken ? taken : { before: taken.kept });
  });
}

/** Takes the checkpoint before a turn that may not come. It never throws. */
export function prepareTurn(context: Context, entry: Entry): Promise<void> {
  return withCheckpoint(context, entry, 'before', async (history, taken) => {
    const open = openTurn(history);
    if (open) await close(context, entry, history, open, taken);
    history.prepared = 'error' in taken ? undefined : taken.kept;
  });
}

/** Lists a turn whose work may have begun, from the prepared checkpoint or else the last. It never throws. */
export async function joinTurn(
  context: Context,
  entry: Entry,
  prompt: string | undefined,
  from: 'prepared' | 'last',
): Promise<void> {
  const isListed = await withHistory(context, entry, (history) => {
    const before = from === 'prepared' ? history.prepared : history.last;
    if (!before || openTurn(history)) return false;
    addTurn(context, history, prompt, { before: { commit: before.commit, files: before.files } });
    return true;
  }).catch(() => false);
  if (!isListed) await beginTurn(context, entry, { prompt });
}

function addTurn(
  { host }: Context,
  history: History,
  prompt: string | undefined,
  start: Pick<StoredTurn, 'before' | 'error'>,
): void {
  history.prepared = undefined;
  history.turns.push({
    n: history.turns.length + 1,
    kind: 'turn',
    prompt: prompt?.slice(0, MAX_PROMPT_CHARACTERS) || undefined,
    startedAt: host.now(),
    ...NO_WORK,
    ...start,
  });
}

/** Takes the checkpoint after the open turn, if there is one. It never throws. */
export async function endTurn(
  context: Context,
  entry: Entry,
  { usage }: { usage?: Usage } = {},
): Promise<void> {
  await withCheckpoint(uninterruptible(context), entry, 'after', async (history, taken) => {
    const turn = openTurn(history);
    if (!turn) return;
    const known = new Set(history.turns.findLast(({ after }) => after)?.leftOut?.map(({ path }) => path));
    await close(context, entry, history, Object.assign(turn, { usage }), taken);
    const news = turn.leftOut?.filter(({ path, reason }) => !known.has(path) && !EXPECTED.includes(reason));
    if (news?.length) context.notify('info', `Left out of the checkpoint: ${describeLeftOut(news)}.`);
  });
}

/** These are named in the list of turns, and are no news. */
const EXPECTED = ['provisioned', 'repository'];

export function addCheckpoint(context: Context, seen: Entry, label?: string): Promise<TurnRow> {
  return withPathsLocked(context, [seen.path], async () => {
    const entry = currentEntry(context.registry, seen, 'live');
    const state = await captureState(context, entry);
    return withHistory(context, entry, async (history) =>
      toRow(await listState(context, entry, history, state, { kind: 'checkpoint', label })),
    );
  });
}

/** Adds a state to the list. Its work is what changed since the checkpoint before it, or else since HEAD. */
export async function listState(
  context: Context,
  entry: Entry,
  history: History,
  state: CheckoutState,
  what: Pick<TurnRow, 'kind' | 'label'>,
): Promise<StoredTurn> {
  const last = history.turns.findLast(({ before, after }) => after ?? before);
  const committed = async () => {
    const tree = state.head ? await treeOf(gitOf(context, entry), state.head) : state.files;
    const clean = { index: tree, files: tree, indexExtras: undefined, exact: [], operation: [] };
    return keepState(context, entry, history, { ...state, ...clean });
  };
  const before = last?.after ?? last?.before ?? (await committed());
  const turn = { n: history.turns.length + 1, ...what, startedAt: context.host.now(), ...NO_WORK, before };
  await close(context, entry, history, turn, {
    state,
    kept: await keepState(context, entry, history, state),
  });
  history.turns.push(turn);
  return turn;
}

export const openTurn = ({ turns }: History) => turns.findLast(({ endedAt }) => endedAt === undefined);

type Taken = { state: CheckoutState; kept: Kept } | { error: string };

export async function close(
  context: Context,
  entry: Entry,
  history: History,
  turn: StoredTurn,
  taken: Taken,
): Promise<void> {
  turn.endedAt = context.host.now();
  if ('error' in taken) return void Object.assign(turn, taken);
  const { state, kept } = taken;
  const unheld = state.leftOut.map(({ path }) => path);
  Object.assign(turn, { after: kept, leftOut: namesOf(state) });
  if (!turn.before) return;
  const git = gitOf(context, entry);
  const from = turn.before.files;
  try {
    const work = await countWork(git, from, kept.files);
    const isUnheld = withinAny(unheld);
    if (!work.files.some((path) => isUnheld(toRaw(path)))) return void Object.assign(turn, work);
    // A file that has only grown past the limit must not look deleted.
    const changes = await diffTrees(git, from, kept.files);
    const untrue = changes.filter(({ path, mode }) => isUnheld(path) && mode !== MODE.submodule);
    const shown = await withScratch(context.layout, (scratch) =>
      editTree(git, scratch, kept.files, reverting(untrue)),
    );
    await keepState(context, entry, history, state, [shown]);
    Object.assign(turn, { shown }, await countWork(git, from, shown));
  } catch (error) {
    turn.error = messageOf(error);
  }
}

function namesOf({ leftOut }: CheckoutState): TurnRow['leftOut'] {
  const named = leftOut.slice(0, MAX_NAMED).map(({ path, reason }) => ({ path: fromRaw(path), reason }));
  return named.length > 0 ? named : undefined;
}

async function withCheckpoint(
  context: Context,
  entry: Entry,
  when: 'before' | 'after',
  record: (history: History, taken: Taken) => Promise<void>,
): Promise<void> {
  let hasWarned = false;
  const warn = (error: unknown) => {
    if (!hasWarned)
      context.notify('warning', `No checkpoint was taken ${when} this turn: ${messageOf(error)}`);
    hasWarned = true;
    return { error: messageOf(error) };
  };
  try {
    if (when === 'after' && !openTurn(readHistory(context.layout, entry.id))) return;
    const state = await captureState(context, entry).catch(warn);
    await withHistory(context, entry, async (history) => {
      const taken =
        'error' in state
          ? state
          : await keepState(context, entry, history, state).then((kept) => ({ state, kept }), warn);
      await record(history, taken);
    });
  } catch (error) {
    warn(error);
  }
}
