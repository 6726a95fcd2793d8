import type { SessionRow } from '../../../model/session.ts';
import { isBusy, needsYou, sessionName } from '../../data/sessions.ts';
import { rowList } from '../../store/row-list.ts';

/** Those that need the user come first, then those at work. */
export const sessionRows = rowList<SessionRow>({
  screen: 'Sessions',
  noun: 'session',
  idOf: ({ key }) => key,
  rows({ lists, view }) {
    const rank = (row: SessionRow) =>
      row.permission ? 0 : needsYou(row) || view.justSeen.has(row.key) ? 1 : isBusy(row) ? 2 : 3;
    return view
      .matching(lists.sessions, (row) => [sessionName(row), row.agentId, row.state, row.worktree?.branch])
      .toSorted((a, b) => rank(a) - rank(b));
  },
});
