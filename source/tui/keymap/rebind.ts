import { CoppiceError } from '../../model/errors.ts';
import type { Config } from '../../store/config.ts';
import { customAction } from '../actions/custom.ts';
import type { Screen } from '../screens/screen.ts';
import { taskRows } from '../store/task-rows.ts';
import type { Action } from './action.ts';
import { KEY_ADVICE, keyNamed } from './key-names.ts';
import { Keymap } from './keymap.ts';

const LISTED = 'In the UI, ":" lists the actions with their names.';

/** The keymap with the user's own keys and actions. `file` is named in errors. */
export function keymapFor(
  screens: readonly Screen[],
  config: Pick<Config, 'keys' | 'actions'>,
  file: string,
): Keymap {
  const refuse = (where: string, problem: string, hint: string): never => {
    throw new CoppiceError('invalid-config', `${file}: ${where}: ${problem}`, hint);
  };
  const names = new Set(new Keymap(screens).actions.map(({ name }) => name));
  const bound = new Map<string, string[]>();
  const origins = new Map<string, string>();
  const bind = (name: string, written: string | string[], where: string) => {
    const named = (key: string) => keyNamed(key) ?? refuse(where, `"${key}" is not a key.`, KEY_ADVICE);
    const keys = [...new Set([written].flat().map(named))];
    if (name !== 'quit' && keys.includes('ctrl-c'))
      refuse(where, 'ctrl-c always quits.', 'Choose another key.');
    bound.set(name, keys);
    origins.set(name, where);
  };

  for (const [name, written] of Object.entries(config.keys)) {
    if (!names.has(name)) refuse(`keys.${name}`, 'no action has that name.', LISTED);
    bind(name, written, `keys.${name}`);
  }
  for (const [index, { name, key = [] }] of config.actions.entries()) {
    if (names.has(name))
      refuse(`actions.${index}.name`, `another action is called "${name}".`, 'Choose another name.');
    names.add(name);
    bind(name, key, `actions.${index}.key`);
  }

  const withOwn = (screen: Screen) =>
    screen.title === taskRows.screen
      ? { ...screen, actions: [...screen.actions, ...config.actions.map(customAction)] }
      : screen;
  const keymap = new Keymap(screens.map(withOwn), bound);
  for (const { title } of screens) {
    const clash = firstClash(keymap.actionsOn(title));
    if (!clash) continue;
    const [mine, other] = origins.has(clash.second)
      ? [clash.second, clash.first]
      : [clash.first, clash.second];
    if (origins.has(mine))
      refuse(
        origins.get(mine) ?? '',
        `"${clash.key}" is also the key for "${other}" on the ${title} screen.`,
        `Give one of them another key, or none: ${other} = []`,
      );
  }
  return keymap;
}

function firstClash(actions: Action[]) {
  const owners = new Map<string, string>();
  for (const { name, keys } of actions) {
    for (const key of keys) {
      const first = owners.get(key);
      if (first) return { key, first, second: name };
      owners.set(key, name);
    }
  }
  return undefined;
}
