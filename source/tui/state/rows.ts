import { basename } from 'node:path';
import { byPriority, type Card, type CardStatus, cardStatus } from '../../model/card.ts';
import { isLive } from '../../model/entry.ts';
import type { SessionRow } from '../../model/session.ts';
import { count } from '../../model/text.ts';
import type { OwnerKind, WorktreeRecord } from '../../model/worktree.ts';
import type { Lists } from '../data/lists.ts';
import type { Ui } from '../ui.ts';

// What each screen lists, filtered and in order, and which row of it is selected.

const OWNER_ORDER: OwnerKind[] = ['session', 'workboard', 'manual'];

const wordsOf = (lists: Lists) => (row: WorktreeRecord) => [
  row.name,
  basename(row.repoRoot),
  row.branch,
  row.ownerKind,
  lists.purposeOf(row),
];

export const worktreeRows = remembered(({ lists, view }) => {
  const rows = view.matching(lists.worktrees.filter(isLive), wordsOf(lists));
  return OWNER_ORDER.flatMap((owner) => rows.filter(({ ownerKind }) => ownerKind === owner));
});

export const snapshotRows = remembered(({ lists, view }) => {
  const removed = lists.worktrees.filter((worktree) => !isLive(worktree));
  return view.matching(removed, wordsOf(lists)).toSorted((a, b) => (b.removedAt ?? 0) - (a.removedAt ?? 0));
});

export const needsYou = ({ permission, unseen, state }: SessionRow) =>
  permission !== undefined || (unseen && state !== 'running');

export const isBusy = ({ state }: SessionRow) => state === 'running' || state === 'waiting';

export const hasFailed = ({ state }: SessionRow) => state === 'failed' || state === 'interrupted';

export const sessionName = ({ label, worktree, key }: SessionRow) =>
  label ?? (worktree ? basename(worktree.path) : key);

export function sessionRows({ lists, view }: Ui): SessionRow[] {
  const rank = (row: SessionRow) =>
    row.permission ? 0 : needsYou(row) || view.justSeen.has(row.key) ? 1 : isBusy(row) ? 2 : 3;
  return view
    .matching(lists.sessions, (row) => [sessionName(row), row.agentId, row.state, row.worktree?.branch])
    .toSorted((a, b) => rank(a) - rank(b));
}

/** In the order in which dispatch would start them. */
export function cardRows({ lists, view }: Ui, column: CardStatus): Card[] {
  const cards = lists.cards.filter(({ status }) => status === column);
  return view
    .matching(cards, ({ id, title, agentId, priority }) => [id, title, agentId, priority])
    .toSorted(byPriority);
}

export const selectedWorktree = (ui: Ui) => ui.view.worktree.current(worktreeRows(ui));
export const selectedSnapshot = (ui: Ui) => ui.view.snapshot.current(snapshotRows(ui));
export const selectedSession = (ui: Ui) => ui.view.session.current(sessionRows(ui));

/** The selection follows its card from column to column, and never rests in an empty one. */
export function selectedCard(ui: Ui): Card | undefined {
  const { view, lists } = ui;
  const followed = lists.cards.find(({ id }) => id === view.cardId);
  if (followed) view.card.select(followed.id);
  const wanted = [followed?.status ?? view.column, ...cardStatus.options];
  view.column = wanted.find((column) => cardRows(ui, column).length > 0) ?? view.column;
  const card = view.card.current(cardRows(ui, view.column));
  view.cardId = card?.id;
  return card;
}

export function markedRows({ lists, view }: Ui): WorktreeRecord[] {
  const showsLive = view.screen === 'Worktrees';
  return lists.worktrees.filter((row) => view.marked.has(row.id) && isLive(row) === showsLive);
}

/** The marked rows, or else the selected one. */
export function markedOr(ui: Ui, selected: WorktreeRecord): WorktreeRecord[] {
  const marked = markedRows(ui);
  return marked.length > 0 ? marked : [selected];
}

/** For a key that acts on the marked rows. */
export function obstacleToMany(_selected: WorktreeRecord, ui: Ui): string | undefined {
  const shown = ui.view.screen === 'Worktrees' ? worktreeRows(ui) : snapshotRows(ui);
  const marked = markedRows(ui);
  if (marked.length > 0 && ui.view.isZoomed) return 'The zoom hides the marked rows. Press esc to leave it.';
  const hidden = marked.filter((row) => !shown.includes(row)).length;
  return hidden > 0 ? `The filter hides ${count(hidden, 'marked row')}. Press esc to clear it.` : undefined;
}

/** For a key that acts on one row. */
export function obstacleToOne(selected: WorktreeRecord, ui: Ui): string | undefined {
  return markedRows(ui).some((row) => row !== selected)
    ? 'That key acts on one row at a time, and others are marked. Press esc to clear the marks.'
    : undefined;
}

/** Every key in the footer asks for the selected row, on every frame. */
function remembered(list: (ui: Ui) => WorktreeRecord[]): (ui: Ui) => WorktreeRecord[] {
  let last = { sources: [] as unknown[], rows: [] as WorktreeRecord[] };
  return (ui) => {
    const sources = [ui.lists.worktrees, ui.lists.sessions, ui.lists.cards, ui.view.filter.text];
    if (sources.some((source, index) => source !== last.sources[index])) last = { sources, rows: list(ui) };
    return last.rows;
  };
}
