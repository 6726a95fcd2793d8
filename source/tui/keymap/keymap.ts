import { quit } from '../actions/quit.ts';
import { help } from '../dialogs/help.ts';
import { needsYou } from '../state/rows.ts';
import { SCREENS, type ScreenName } from '../state/view.ts';
import type { Ui } from '../ui.ts';
import { BOARD, SESSIONS } from './agents.ts';
import type { Binding } from './binding.ts';
import { MOVING } from './moving.ts';
import { SNAPSHOTS, UNDO, WORKTREES } from './worktrees.ts';

export type Keymap = Record<ScreenName | 'Moving' | 'Everywhere', Binding[]>;

const EVERYWHERE: Binding[] = [
  ...SCREENS.map((screen, index) => ({
    keys: [String(index + 1)],
    help: `Show ${screen}`,
    run: (ui: Ui) => show(ui, screen),
  })),
  {
    keys: ['/'],
    label: 'filter',
    help: 'Filter the rows',
    run({ view }) {
      view.isFiltering = true;
      view.isZoomed = false;
    },
  },
  { keys: ['esc'], help: 'Leave the zoom, else clear the filter, else the marks', run: goBack },
  {
    keys: ['S'],
    help: 'Answer the pending suggestions',
    needs: 'taskSuggestions.accept',
    obstacle: ({ lists }) => (lists.suggestions.length > 0 ? undefined : 'No suggestion is pending.'),
    run: ({ setAside }) => setAside.clear(),
  },
  {
    keys: ['X'],
    help: 'Cancel the newest work under way',
    obstacle: ({ jobs }) => (jobs.running.length > 0 ? undefined : 'Nothing is under way.'),
    run: ({ jobs }) => jobs.running.at(-1)?.cancel(),
  },
  {
    keys: ['R', 'ctrl-l'],
    help: 'Read and draw everything again',
    run(ui) {
      ui.terminal.refresh();
      return ui.reload();
    },
  },
  { keys: ['ctrl-z'], help: 'Suspend', run: ({ terminal }) => terminal.suspend() },
  { keys: ['?'], label: 'help', help: 'Show the keys', run: (ui) => ui.dialogs.open(help(ui, KEYMAP)) },
  { keys: ['q', 'ctrl-c'], label: 'quit', help: 'Quit', run: quit },
];

/** Every key outside a dialog. The footer, the help and docs/keys.md all follow this. */
export const KEYMAP: Keymap = {
  Everywhere: EVERYWHERE,
  Moving: MOVING,
  Worktrees: WORKTREES,
  Snapshots: SNAPSHOTS,
  Sessions: SESSIONS,
  Board: BOARD,
  Activity: [UNDO],
};

function show({ view, lists }: Ui, screen: ScreenName): void {
  const isArriving = view.screen !== screen;
  view.show(screen);
  if (isArriving && screen === 'Sessions' && lists.sessions.some(needsYou)) view.session.select();
}

function goBack({ view }: Ui): void {
  if (view.isZoomed) view.isZoomed = false;
  else if (view.filter.text) view.filter.text = '';
  else view.marked.clear();
}
