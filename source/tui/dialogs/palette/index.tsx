import type { Action } from '../../keymap/action.ts';
import { runAction } from '../../keymap/run-action.ts';
import { clamp } from '../../store/cursor.ts';
import { Editor } from '../../store/editor.ts';
import type { Store } from '../../store/store.ts';
import { closing } from '../confirm/index.tsx';
import { PaletteBox } from './palette-box.tsx';

/** An action, with its screen if that is not the one on show. */
export type Entry = { action: Action; screen?: string };

/** Finds any action by its name or its help, and runs it. */
export function showPalette(store: Store): void {
  const entries = entriesOf(store);
  const query = new Editor();
  let position = 0;
  const found = () => search(entries, query.text);
  const step = (by: number) => () => {
    position = clamp(position + by, 0, found().length - 1);
  };
  store.dialogs.open({
    render: () => <PaletteBox query={query} entries={found()} position={position} />,
    choices() {
      const entry = found()[position];
      const run = closing(store, () => entry && choose(store, entry));
      return [
        { keys: ['enter'], label: 'run', obstacle: entry ? undefined : 'No action matches.', run },
        { keys: ['down', 'tab', 'ctrl-n'], label: 'next', run: step(1) },
        { keys: ['up', 'shift-tab', 'ctrl-p'], label: '', run: step(-1) },
      ];
    },
    type(key) {
      if (query.press(key)) position = 0;
    },
  });
}

function entriesOf({ keymap, view }: Store): Entry[] {
  const here = keymap.actionsOn(view.screen).map((action) => ({ action }));
  const elsewhere = keymap.screens.flatMap(({ title }) =>
    keymap.actionsOn(title).map((action) => ({ action, screen: title })),
  );
  return [...here, ...elsewhere].filter(
    ({ action }, index, all) =>
      action.name !== 'palette' && all.findIndex((other) => other.action.name === action.name) === index,
  );
}

/** The name itself comes first, then names that begin with the text or hold it, then matches in the help. */
function search(entries: Entry[], typed: string): Entry[] {
  const words = typed
    .toLowerCase()
    .split(/[\s-]+/)
    .filter(Boolean);
  const text = words.join('-');
  const rank = ({ action }: Entry) => {
    const name = action.name.toLowerCase().replaceAll(' ', '-');
    const about = `${name} ${action.help.toLowerCase()}`;
    const tests = [
      name === text,
      name.startsWith(text),
      name.includes(text),
      words.every((word) => about.includes(word)),
    ];
    return tests.indexOf(true);
  };
  return entries.filter((entry) => rank(entry) >= 0).sort((a, b) => rank(a) - rank(b));
}

/** An action never acts on a row that the user has not seen, so another screen's only leads there. */
function choose(store: Store, { action, screen }: Entry): void {
  const { keymap, view, messages } = store;
  const key = keymap.keyOf(action.name);
  if (!screen) runAction(store, action);
  else if (keymap.screens.some(({ title, isUnlisted }) => title === screen && isUnlisted))
    messages.say(`That is ${key} on the ${screen} screen.`);
  else {
    view.show(screen);
    messages.say(`Here it is ${key}: ${action.help}.`);
  }
}
