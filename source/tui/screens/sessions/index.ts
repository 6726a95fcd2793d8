import { needsYou } from '../../data/sessions.ts';
import type { Screen } from '../screen.ts';
import { SESSION_ACTIONS } from './actions.ts';
import { sessionRows } from './rows.ts';
import { Sessions } from './sessions.tsx';

export const sessionsScreen: Screen = {
  title: 'Sessions',
  Component: Sessions,
  actions: SESSION_ACTIONS,
  move: sessionRows.move,
  onArrive({ lists, view }) {
    if (lists.sessions.some(needsYou)) view.cursor('Sessions').select();
  },
};
