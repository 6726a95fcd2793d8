import { cardStatus } from '../../model/card.ts';
import { cardRows, selectedCard, sessionRows, snapshotRows, worktreeRows } from '../state/rows.ts';
import type { Ui } from '../ui.ts';
import type { Binding } from './binding.ts';

const END = Number.MAX_SAFE_INTEGER;
const SIDEWAYS_CELLS = 16;

export const MOVING: Binding[] = [
  { keys: ['j', 'down'], help: 'Next row', run: (ui) => move(ui, () => 1) },
  { keys: ['k', 'up'], help: 'Previous row', run: (ui) => move(ui, () => -1) },
  { keys: ['pgdn', 'ctrl-f'], help: 'Down a page', run: (ui) => move(ui, (page) => page) },
  { keys: ['pgup', 'ctrl-b'], help: 'Up a page', run: (ui) => move(ui, (page) => -page) },
  { keys: ['g', 'home'], help: 'First row', run: (ui) => move(ui, () => -END) },
  { keys: ['G', 'end'], help: 'Last row', run: (ui) => move(ui, () => END) },
  {
    keys: ['l', 'right'],
    help: 'Scroll the detail right; on the board, the next column',
    run: (ui) => sideways(ui, 1),
  },
  {
    keys: ['h', 'left'],
    help: 'Scroll the detail left; on the board, the previous column',
    run: (ui) => sideways(ui, -1),
  },
  { keys: ['J'], help: 'Scroll the detail down', run: ({ view }) => view.detail.by(3) },
  { keys: ['K'], help: 'Scroll the detail up', run: ({ view }) => view.detail.by(-3) },
  {
    keys: ['ctrl-d'],
    help: 'Scroll the detail down a page',
    run: ({ view }) => view.detail.by(view.detail.page),
  },
  {
    keys: ['ctrl-u'],
    help: 'Scroll the detail up a page',
    run: ({ view }) => view.detail.by(-view.detail.page),
  },
  { keys: [']'], help: 'Next file in a diff', run: ({ view }) => view.detail.toStop(1) },
  { keys: ['['], help: 'Previous file in a diff', run: ({ view }) => view.detail.toStop(-1) },
  {
    keys: ['z'],
    help: 'Zoom: give the detail the whole screen and the keys above',
    run({ view }) {
      view.isZoomed = !view.isZoomed;
    },
  },
];

export function move(ui: Ui, rows: (page: number) => number): void {
  const { view } = ui;
  if (!view.isZoomed) view.noticed.clear();
  if (view.isZoomed || view.screen === 'Activity') view.detail.by(rows(view.detail.page));
  else if (view.screen === 'Worktrees') view.worktree.move(worktreeRows(ui), rows(view.worktree.page));
  else if (view.screen === 'Snapshots') view.snapshot.move(snapshotRows(ui), rows(view.snapshot.page));
  else if (view.screen === 'Sessions') view.session.move(sessionRows(ui), rows(view.session.page));
  else if (selectedCard(ui))
    view.cardId = view.card.move(cardRows(ui, view.column), rows(view.card.page))?.id;
}

function sideways(ui: Ui, direction: 1 | -1): void {
  const { view } = ui;
  if (view.screen !== 'Board' || view.isZoomed) {
    view.detail.sideways(direction * SIDEWAYS_CELLS);
    return;
  }
  view.noticed.clear();
  selectedCard(ui);
  const columns = direction > 0 ? cardStatus.options : cardStatus.options.toReversed();
  const [next] = columns.slice(columns.indexOf(view.column) + 1).flatMap((column) => cardRows(ui, column));
  view.cardId = next?.id ?? view.cardId;
}
