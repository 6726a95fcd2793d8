import { currentScreen, type Distance } from '../screens/screen.ts';
import type { Store } from '../store/store.ts';
import type { Action } from './action.ts';

const END = Number.MAX_SAFE_INTEGER;
const SIDEWAYS_CELLS = 16;

const moves = (distance: Distance) => (store: Store) => move(store, distance);
const scrolls =
  (distance: Distance) =>
  ({ view: { detail } }: Store) =>
    detail.by(distance(detail.page));

export const MOVING: Action[] = [
  { name: 'down', keys: ['j', 'down'], help: 'Next row', run: moves(() => 1) },
  { name: 'up', keys: ['k', 'up'], help: 'Previous row', run: moves(() => -1) },
  { name: 'page-down', keys: ['pgdn', 'ctrl-f'], help: 'Down a page', run: moves((page) => page) },
  { name: 'page-up', keys: ['pgup', 'ctrl-b'], help: 'Up a page', run: moves((page) => -page) },
  { name: 'first', keys: ['g', 'home'], help: 'First row', run: moves(() => -END) },
  { name: 'last', keys: ['G', 'end'], help: 'Last row', run: moves(() => END) },
  {
    name: 'right',
    keys: ['l', 'right'],
    help: 'Scroll the detail right; on the board, the next column',
    run: (store) => sideways(store, 1),
  },
  {
    name: 'left',
    keys: ['h', 'left'],
    help: 'Scroll the detail left; on the board, the previous column',
    run: (store) => sideways(store, -1),
  },
  { name: 'scroll-down', keys: ['J'], help: 'Scroll the detail down', run: scrolls(() => 3) },
  { name: 'scroll-up', keys: ['K'], help: 'Scroll the detail up', run: scrolls(() => -3) },
  {
    name: 'scroll-page-down',
    keys: ['ctrl-d'],
    help: 'Scroll the detail down a page',
    run: scrolls((page) => page),
  },
  {
    name: 'scroll-page-up',
    keys: ['ctrl-u'],
    help: 'Scroll the detail up a page',
    run: scrolls((page) => -page),
  },
  { name: 'next-file', keys: [']'], help: 'Next file in a diff', run: ({ view }) => view.detail.toStop(1) },
  {
    name: 'previous-file',
    keys: ['['],
    help: 'Previous file in a diff',
    run: ({ view }) => view.detail.toStop(-1),
  },
  {
    name: 'zoom',
    keys: ['z'],
    help: 'Zoom: give the detail the whole screen and the keys above',
    run({ view }) {
      view.isZoomed = !view.isZoomed;
    },
  },
];

export function move(store: Store, distance: Distance): void {
  const { view } = store;
  const screen = currentScreen(store);
  if (screen.move && !view.isZoomed) screen.move(store, distance);
  else scrolls(distance)(store);
}

function sideways(store: Store, direction: 1 | -1): void {
  const { view } = store;
  const screen = currentScreen(store);
  if (screen.moveSideways && !view.isZoomed) screen.moveSideways(store, direction);
  else view.detail.sideways(direction * SIDEWAYS_CELLS);
}
