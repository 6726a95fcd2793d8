import { byPriority, type Card, type CardStatus, cardStatus } from '../../../model/card.ts';
import { rowList } from '../../store/row-list.ts';
import type { Store } from '../../store/store.ts';

const lastColumn = (): { status: CardStatus } => ({ status: 'ready' });

/** The column of the selected card. The selection follows its card, and never rests in an empty column. */
export const cardRows = rowList<Card>({
  screen: 'Board',
  noun: 'card',
  idOf: ({ id }) => id,
  rows(store) {
    const column = store.stateOf(lastColumn);
    const { id: selectedId } = store.view.cursor('Board');
    const followed = store.lists.cards.find(({ id }) => id === selectedId);
    const wanted = [followed?.status ?? column.status, ...cardStatus.options];
    column.status = wanted.find((status) => cardsIn(store, status).length > 0) ?? column.status;
    return cardsIn(store, column.status);
  },
});

/** In the order in which dispatch would start them. */
export function cardsIn({ lists, view }: Store, column: CardStatus): Card[] {
  const cards = lists.cards.filter(({ status }) => status === column);
  return view
    .matching(cards, ({ id, title, agentId, priority }) => [id, title, agentId, priority])
    .toSorted(byPriority);
}

export function changeColumn(store: Store, direction: 1 | -1): void {
  const selected = cardRows.selected(store);
  if (!selected) return;
  const columns = direction > 0 ? cardStatus.options : cardStatus.options.toReversed();
  const [next] = columns
    .slice(columns.indexOf(selected.status) + 1)
    .flatMap((column) => cardsIn(store, column));
  if (next) store.view.cursor('Board').select(next.id);
}

/** The unfinished cards that one waits for. */
export function waitsFor({ after }: Card, cards: readonly Card[]): Card[] {
  return after.length > 0 ? cards.filter(({ id, status }) => status !== 'done' && after.includes(id)) : [];
}
