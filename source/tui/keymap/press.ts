import { quit } from '../dialogs/quit/index.ts';
import type { Choice, Dialog } from '../store/dialogs.ts';
import type { Store } from '../store/store.ts';
import type { Key } from '../terminal/keys.ts';
import { isTooSmall } from '../terminal/terminal.ts';
import { MOVING, move } from './moving.ts';
import { obstacleTo, runAction } from './run-action.ts';

/** Gives a key to the dialog, else to the filter, else to the screen. */
export function press(store: Store, key: Key): void {
  const { dialogs, view, messages, keymap } = store;
  if (key.name === 'ctrl-c') {
    quit(store);
    return;
  }
  if (isTooSmall(store.terminal.size)) {
    if (keymap.keysOf('quit').includes(key.name) && !dialogs.current && !view.isFiltering) quit(store);
    return;
  }
  // In a field, taking Alt for Esc would close it, and the rest of the sentence would run as commands.
  const action = keymap.actionFor(view.screen, key.name);
  if (key.orSeparately && !action && !dialogs.current?.type && !view.isFiltering) {
    for (const part of key.orSeparately) press(store, part);
    return;
  }
  if (dialogs.isGuarded || (view.isHandedOver && !dialogs.current)) return;
  if (action && dialogs.current?.passesOn?.includes(action.name)) dialogs.close();
  const isMoving = MOVING.some(({ name }) => name === action?.name);
  const isElsewhere = dialogs.current !== undefined || view.isFiltering;
  if (!isMoving && !(isElsewhere && messages.isSticky)) messages.clear();
  view.touch(store.redraw.soon);
  const choice = activeChoices(store).find(({ keys }) => keys.includes(key.name));
  if (choice?.obstacle) messages.say(choice.obstacle);
  else if (choice) choice.run();
  else if (dialogs.current) dialogs.current.type?.(key);
  else if (view.isFiltering) view.filter.press(key);
  store.changed();
}

/** The keys that mean something just now. */
export function activeChoices(store: Store): Choice[] {
  if (store.dialogs.current) return dialogChoices(store, store.dialogs.current);
  if (store.view.isFiltering) return filterChoices(store);
  return store.keymap.actionsOn(store.view.screen).map((action) => ({
    keys: action.keys,
    label: (action.keys.length > 0 && action.label) || '',
    shortLabel: action.shortLabel,
    get obstacle() {
      return obstacleTo(store, action);
    },
    run: () => runAction(store, action),
  }));
}

function dialogChoices({ dialogs, keymap }: Store, dialog: Dialog): Choice[] {
  const { scroll } = dialogs;
  const own = dialog.choices();
  const scrolling: Choice[] = [
    {
      keys: [...keymap.keysOf('down'), 'down'],
      label: scroll.position ? 'scroll' : '',
      run: () => scroll.by(1),
    },
    { keys: [...keymap.keysOf('up'), 'up'], label: '', run: () => scroll.by(-1) },
    { keys: ['pgdn', 'space', 'ctrl-d'], label: '', run: () => scroll.by(scroll.page) },
    { keys: ['pgup', 'ctrl-u'], label: '', run: () => scroll.by(-scroll.page) },
    { keys: ['g', 'home'], label: '', run: () => scroll.by(Number.NEGATIVE_INFINITY) },
    { keys: ['G', 'end'], label: '', run: () => scroll.by(Number.POSITIVE_INFINITY) },
  ];
  const isReadOnly = own.every(({ label }) => !label);
  const leaving = {
    keys: ['esc', ...(dialog.type ? [] : ['q']), ...(isReadOnly ? ['enter'] : [])],
    label: isReadOnly ? 'close' : 'cancel',
    run: () => dialogs.close(),
  };
  return [
    ...own,
    ...(dialog.type ? [] : scrolling),
    ...(own.some(({ keys }) => keys.includes('esc')) ? [] : [leaving]),
  ];
}

function filterChoices(store: Store): Choice[] {
  const { view } = store;
  const finish = (text: string) => () => {
    view.isFiltering = false;
    view.filter.text = text;
  };
  return [
    { keys: ['down'], label: '', run: () => move(store, () => 1) },
    { keys: ['up'], label: '', run: () => move(store, () => -1) },
    { keys: ['enter'], label: 'keep the filter', run: finish(view.filter.text) },
    { keys: ['esc'], label: 'clear it', run: finish('') },
  ];
}
