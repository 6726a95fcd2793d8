import { Box } from 'ink';
import { type CardStatus, cardStatus } from '../../../model/card.ts';
import { Empty } from '../../components/empty.tsx';
import { Split, splitScreen } from '../../components/split.tsx';
import { useRows } from '../../hooks/use-rows.ts';
import { useStore, useView } from '../../hooks/use-store.ts';
import type { Store } from '../../store/store.ts';
import type { Size } from '../../terminal/terminal.ts';
import { type BoardColumn, CardColumn } from './column.tsx';
import { CardDetail } from './detail.tsx';
import { cardRows, cardsIn } from './rows.ts';

const COMFORTABLE_WIDTH = 24;

const advice = ({ keymap }: Store) => [
  'No cards yet.',
  `A card is a task for an agent. Press ${keymap.keyOf('add-card')} to write one, then ${keymap.keyOf('dispatch')} to dispatch: each ready card runs in a worktree of its own, and ends done, in review or blocked.`,
];

export function Board(size: Size) {
  const { selected, cursor } = useRows(cardRows);
  const { isZoomed } = useView();
  const columns = useStore((store) =>
    cardStatus.options.map((status): BoardColumn => {
      const cards = cardsIn(store, status);
      return { status, cards, heading: `${status.toUpperCase()} ${cards.length}` };
    }),
  );
  if (!selected) return <Empty list="cards" advice={advice} {...size} />;
  const tallest = Math.max(8, ...columns.map(({ cards }) => cards.length));
  const panes = splitScreen(size, tallest, { isZoomed, stacked: true });
  const widths = shareWidth(columns, selected.status, size.width);
  const height = panes.list?.height ?? 0;
  const inView = ({ status, cards }: BoardColumn) =>
    status === selected.status
      ? cursor.window(cards, cards.indexOf(selected), height - 1)
      : cards.slice(0, height - 1);
  const list = panes.list && (
    <Box height={height}>
      {columns.map((column, index) => (
        <CardColumn
          key={column.status}
          {...column}
          cards={inView(column)}
          selected={selected}
          width={widths[index] ?? 0}
        />
      ))}
    </Box>
  );
  return (
    <Split panes={panes} list={list}>
      <CardDetail card={selected} {...panes.detail} />
    </Split>
  );
}

/** Equal columns where there is room. Otherwise an empty one shrinks to its heading, and the selected one grows. */
function shareWidth(columns: BoardColumn[], focus: CardStatus, width: number): number[] {
  const equal = Math.floor(width / columns.length);
  if (equal >= COMFORTABLE_WIDTH) return columns.map(() => equal);
  const least = ({ heading }: BoardColumn) => heading.length + 2;
  const weight = ({ status, cards }: BoardColumn) => (status === focus ? 3 : Math.min(1, cards.length));
  const total = (of: (column: BoardColumn) => number) => columns.reduce((sum, column) => sum + of(column), 0);
  return columns.map(
    (column) => least(column) + Math.floor(((width - total(least)) * weight(column)) / total(weight)),
  );
}
