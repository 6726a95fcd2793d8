import { showHelp } from '../dialogs/help/index.tsx';
import { showPalette } from '../dialogs/palette/index.tsx';
import { quit } from '../dialogs/quit/index.ts';
import { askAgain } from '../dialogs/suggestion/index.tsx';
import { type Screen, showActionName, tabbed } from '../screens/screen.ts';
import { reload } from '../store/follow-changes.ts';
import type { Store } from '../store/store.ts';
import type { Action } from './action.ts';

export const everywhere = (screens: readonly Screen[]): Action[] => [
  ...tabbed(screens).map(showAction),
  {
    name: 'filter',
    keys: ['/'],
    label: 'filter',
    help: 'Filter the rows',
    run({ view }) {
      view.isFiltering = true;
      view.isZoomed = false;
    },
  },
  { name: 'back', keys: ['esc'], help: 'Leave the zoom, else clear the filter, else the marks', run: goBack },
  {
    name: 'suggestions',
    keys: ['S'],
    help: 'Answer the pending suggestions',
    needs: 'taskSuggestions.accept',
    obstacle: ({ lists }) => (lists.suggestions.length > 0 ? undefined : 'No suggestion is pending.'),
    run: askAgain,
  },
  {
    name: 'cancel',
    keys: ['X'],
    help: 'Cancel the newest work under way',
    obstacle: ({ jobs }) => (jobs.running.length > 0 ? undefined : 'Nothing is under way.'),
    run: ({ jobs }) => jobs.running.at(-1)?.cancel(),
  },
  {
    name: 'reload',
    keys: ['R', 'ctrl-l'],
    help: 'Read and draw everything again',
    run(store) {
      store.terminal.refresh();
      return reload(store);
    },
  },
  { name: 'suspend', keys: ['ctrl-z'], help: 'Suspend', run: ({ terminal }) => terminal.suspend() },
  { name: 'palette', keys: [':'], help: 'Find any action by name', run: showPalette },
  { name: 'help', keys: ['?'], label: 'help', help: 'Show the keys', run: showHelp },
  { name: 'quit', keys: ['q', 'ctrl-c'], label: 'quit', shortLabel: '', help: 'Quit', run: quit },
];

const showAction = ({ title }: Screen, index: number): Action => ({
  name: showActionName(title),
  keys: [String(index + 1)],
  help: `Show ${title}`,
  run: ({ view }) => view.show(title),
});

function goBack({ view }: Store): void {
  if (view.isZoomed) view.isZoomed = false;
  else if (view.filter.text) view.filter.text = '';
  else view.marked.clear();
}
