import { Box } from 'ink';
import type { Card, CardPriority, CardStatus } from '../../../model/card.ts';
import { Row } from '../../components/lines.tsx';
import { useMouse } from '../../hooks/use-mouse.ts';
import { useLists, useView } from '../../hooks/use-store.ts';
import { chosen, pad, toned } from '../../text/line.ts';
import type { Tone } from '../../theme.ts';
import { waitsFor } from './rows.ts';

export type BoardColumn = { status: CardStatus; cards: Card[]; heading: string };

const STATUS_TONES: Record<CardStatus, Tone> = {
  todo: 'strong',
  ready: 'strong',
  running: 'accent',
  review: 'warning',
  blocked: 'bad',
  done: 'good',
};
const PRIORITY_MARKS: Record<CardPriority, string> = { low: '↓ ', normal: '', high: '↑ ', urgent: '↑↑ ' };

export function CardColumn({
  status,
  cards,
  heading,
  selected,
  width,
}: BoardColumn & { selected: Card; width: number }) {
  const cursor = useView().cursor('Board');
  const box = useMouse({ onClick: ({ y }) => cards[y - 1] && cursor.select(cards[y - 1]?.id) });
  return (
    <Box ref={box} flexDirection="column" width={width} flexShrink={0}>
      <Row line={toned(cards.length > 0 ? STATUS_TONES[status] : 'faint', ` ${heading}`)} width={width} />
      {cards.map((card) => (
        <CardTitle key={card.id} card={card} isSelected={card === selected} width={width} />
      ))}
    </Box>
  );
}

function CardTitle({ card, isSelected, width }: { card: Card; isSelected: boolean; width: number }) {
  const { cards, sessions } = useLists();
  const isWaiting = card.status === 'ready' && waitsFor(card, cards).length > 0;
  const asks =
    card.status === 'running' &&
    sessions.some(({ key, state }) => key === card.sessionKey && state === 'waiting');
  const text = pad(
    `${asks ? '◐ ' : isWaiting ? '○ ' : ''}${PRIORITY_MARKS[card.priority]}${card.title}`,
    width - 2,
  );
  return (
    <Row
      line={isSelected ? chosen(`❯${text}`) : toned(isWaiting ? 'faint' : undefined, ` ${text}`)}
      width={width}
    />
  );
}
