import { Box } from 'ink';
import { type Card, type CardPriority, type CardStatus, cardStatus } from '../../model/card.ts';
import { Empty, type ScreenProps } from '../components/empty.tsx';
import { Lines } from '../components/lines.tsx';
import { OutputPane } from '../components/output-pane.tsx';
import { Pane } from '../components/pane.tsx';
import { Split, splitScreen } from '../components/split.tsx';
import { cardRows, selectedCard } from '../state/rows.ts';
import { chosen, faint, type Line, pad, strong, type Tone, toned } from '../text/line.ts';
import { shortPath } from '../text/path.ts';
import { sessionAlert } from '../text/session.ts';
import { bullet, facts } from '../text/wrap.ts';
import type { Size, Ui } from '../ui.ts';

type BoardColumn = { status: CardStatus; cards: Card[]; heading: string };

const TONES: Record<CardStatus, Tone> = {
  todo: 'strong',
  ready: 'strong',
  running: 'accent',
  review: 'warning',
  blocked: 'bad',
  done: 'good',
};
const PRIORITY_MARKS: Record<CardPriority, string> = { low: '↓ ', normal: '', high: '↑ ', urgent: '↑↑ ' };
const COMFORTABLE_WIDTH = 24;

const ADVICE = [
  'No cards yet.',
  'A card is a task for an agent. Press n to write one, then D to dispatch: each ready card runs in a worktree of its own, and ends done, in review or blocked.',
];

export function Board({ ui, ...size }: ScreenProps) {
  const selected = selectedCard(ui);
  if (!selected) return <Empty ui={ui} list="cards" advice={ADVICE} {...size} />;
  const columns = cardStatus.options.map((status) => {
    const cards = cardRows(ui, status);
    return { status, cards, heading: `${status.toUpperCase()} ${cards.length}` };
  });
  const tallest = Math.max(8, ...columns.map(({ cards }) => cards.length));
  const panes = splitScreen(size, tallest, { isZoomed: ui.view.isZoomed, stacked: true });
  const widths = shareWidth(columns, selected.status, size.width);
  const list = panes.list && (
    <Box>
      {columns.map((column, index) => {
        const room = { width: widths[index] ?? 0, height: panes.list?.height ?? 0 };
        return <Lines key={column.status} lines={columnLines(ui, column, selected, room)} {...room} />;
      })}
    </Box>
  );
  return (
    <Split panes={panes} list={list}>
      <CardDetail ui={ui} card={selected} {...panes.detail} />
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

function columnLines(
  ui: Ui,
  { status, cards, heading }: BoardColumn,
  selected: Card,
  { width, height }: Size,
): Line[] {
  const shown =
    status === selected.status
      ? ui.view.card.window(cards, cards.indexOf(selected), height - 1)
      : cards.slice(0, height - 1);
  return [
    toned(cards.length > 0 ? TONES[status] : 'faint', ` ${heading}`),
    ...shown.map((card) => {
      const isHeld = status === 'ready' && waitsFor(ui, card).length > 0;
      const asks =
        status === 'running' &&
        ui.lists.sessions.some(({ key, permission }) => key === card.sessionKey && permission);
      const text = pad(
        `${asks ? '◐ ' : isHeld ? '○ ' : ''}${PRIORITY_MARKS[card.priority]}${card.title}`,
        width - 2,
      );
      return card === selected ? chosen(`❯${text}`) : toned(isHeld ? 'faint' : undefined, ` ${text}`);
    }),
  ];
}

function waitsFor({ lists }: Ui, { after }: Card): Card[] {
  return after.length > 0
    ? lists.cards.filter(({ id, status }) => status !== 'done' && after.includes(id))
    : [];
}

function CardDetail({ card, ...frame }: ScreenProps & { card: Card }) {
  const { ui, width } = frame;
  const { id, title, status, priority, agentId, workspace, reason, prompt, sessionKey } = card;
  const head = [[strong(title), faint(` · ${status} · ${id}`)]];
  const session = ui.lists.sessions.find(({ key }) => key === sessionKey);
  const why = reason ? bullet('!', reason, width, 'warning') : [];
  const foot = session?.permission ? sessionAlert(session, 'P', width) : why;
  if (session && status !== 'todo' && status !== 'ready')
    return <OutputPane {...frame} head={head} foot={foot} session={session} />;
  const source = workspace?.sourcePath ?? workspace?.path;
  const lines = facts(
    [
      [
        'Waits for',
        waitsFor(ui, card)
          .map((other) => other.title)
          .join(', '),
      ],
      ['Priority', priority],
      ['Agent', agentId ?? 'the default'],
      ['Repository', source && shortPath(source, ui.host)],
      ['Base', workspace?.sourcePath ? workspace.sourceBranch : workspace?.branch],
      ['Prompt', prompt?.slice(0, 20_000)],
    ],
    width,
  );
  return <Pane {...frame} head={head} foot={foot} subject={`card ${id}`} lines={lines} />;
}
