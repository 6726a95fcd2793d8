import { quit } from '../actions/quit.ts';
import type { Choice, Dialog } from '../state/dialogs.ts';
import { hasFailed } from '../state/rows.ts';
import type { Key } from '../terminal/keys.ts';
import { isSticky, type Size, type Ui } from '../ui.ts';
import { KEYMAP } from './keymap.ts';
import { move } from './moving.ts';

export const isTooSmall = ({ width, height }: Size) => width < 60 || height < 14;

/** Gives a key to the dialog, else to the filter, else to the screen. */
export function press(ui: Ui, key: Key): void {
  const { dialogs, view } = ui;
  if (key.name === 'ctrl-c') {
    quit(ui);
    return;
  }
  if (isTooSmall(ui.terminal.size)) {
    if (key.name === 'q' && !dialogs.current && !view.isFiltering) quit(ui);
    return;
  }
  // In a field, taking Alt for Esc would close it, and the rest of the sentence would run as commands.
  if (key.orSeparately && !dialogs.current?.type && !view.isFiltering) {
    for (const part of key.orSeparately) press(ui, part);
    return;
  }
  if (dialogs.isGuarded || ui.isVisiting) return;
  if (dialogs.current?.passesOn?.includes(key.name)) dialogs.close();
  const moving = KEYMAP.Moving.find(({ keys }) => keys.includes(key.name));
  const isElsewhere = dialogs.current !== undefined || view.isFiltering;
  if (!moving && ui.message && !(isElsewhere && isSticky(ui.message))) ui.message = undefined;
  if (!isElsewhere) view.noticed = new Set(ui.lists.sessions.filter(hasFailed).map((row) => row.key));
  const choice = activeChoices(ui).find(({ keys }) => keys.includes(key.name));
  if (choice?.obstacle) ui.say(choice.obstacle);
  else if (choice) choice.run();
  else if (dialogs.current) dialogs.current.type?.(key);
  else if (view.isFiltering) view.filter.press(key);
  ui.changed();
}

/** The keys that mean something just now. */
export function activeChoices(ui: Ui): Choice[] {
  if (ui.dialogs.current) return dialogChoices(ui, ui.dialogs.current);
  if (ui.view.isFiltering) return filterChoices(ui);
  return [...KEYMAP[ui.view.screen], ...KEYMAP.Moving, ...KEYMAP.Everywhere].map((binding) => ({
    keys: binding.keys,
    label: binding.label ?? '',
    get obstacle() {
      return (binding.needs && ui.client.obstacle(binding.needs)) ?? binding.obstacle?.(ui);
    },
    run: () => binding.run(ui),
  }));
}

function dialogChoices({ dialogs }: Ui, dialog: Dialog): Choice[] {
  const { scroll } = dialogs;
  const own = dialog.choices();
  const scrolling: Choice[] = [
    { keys: ['j', 'down'], label: scroll.position ? 'scroll' : '', run: () => scroll.by(1) },
    { keys: ['k', 'up'], label: '', run: () => scroll.by(-1) },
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

function filterChoices(ui: Ui): Choice[] {
  const { view } = ui;
  const finish = (text: string) => () => {
    view.isFiltering = false;
    view.filter.text = text;
  };
  return [
    { keys: ['down'], label: '', run: () => move(ui, () => 1) },
    { keys: ['up'], label: '', run: () => move(ui, () => -1) },
    { keys: ['enter'], label: 'keep the filter', run: finish(view.filter.text) },
    { keys: ['esc'], label: 'clear it', run: finish('') },
  ];
}
