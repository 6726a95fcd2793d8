import type { Screen } from '../screen.ts';
import { CARD_ACTIONS } from './actions.ts';
import { Board } from './board.tsx';
import { cardRows, changeColumn } from './rows.ts';

export const boardScreen: Screen = {
  title: 'Board',
  Component: Board,
  actions: CARD_ACTIONS,
  selectedSession: (store) =>
    store.lists.sessions.find(({ key }) => key === cardRows.selected(store)?.sessionKey),
  move: cardRows.move,
  moveSideways: changeColumn,
};
