import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_CONFIG, loadConfig } from '../../../source/store/config.ts';
import { keyNamed } from '../../../source/tui/keymap/key-names.ts';
import { keymapFor } from '../../../source/tui/keymap/rebind.ts';
import { SCREENS } from '../../../source/tui/screens/index.ts';
import { World } from '../../support/world.ts';
import { openFixed } from '../frames/fixture.ts';
import { ENTER, ESC } from '../open.ts';

const keymapOf = (config) => keymapFor(SCREENS, { ...DEFAULT_CONFIG, ...config }, 'config.toml');
const action = (name, key) => ({ name, key, command: 'true' });

test('a rebound action answers to its new keys alone, and the hints follow', async () => {
  const keys = { remove: ['Ctrl+D', 'alt-x'], 'scroll-page-down': [], 'show-snapshots': 'f2', adopt: [] };
  const screen = await openFixed({ config: { keys }, width: 160 });
  await screen.sees(/f2 Snapshots.*:adopt adopts one.*ctrl-d remove/s);
  screen.press('d2');
  expect([screen.store.dialogs.current, screen.store.view.screen]).toEqual([undefined, 'Worktrees']);
  for (const key of ['\x04', `${ESC}x`]) {
    screen.press(key);
    await screen.sees('3 uncommitted');
    screen.press(ESC);
    await screen.lacks('3 uncommitted');
  }
  screen.press('\x1bOQ');
  await screen.sees('Dropped');
});

test.each([
  [{ keys: { remov: 'Y' } }, 'keys.remov: no action has that name'],
  [{ keys: { remove: 'm' } }, 'keys.remove: "m" is also the key for "merge" on the Worktrees screen'],
  [{ keys: { merge: 'j' } }, 'keys.merge: "j" is also the key for "down"'],
  [{ keys: { help: '<' } }, 'keys.help: "<" is also the key for "apply" on the Worktrees screen'],
  [{ keys: { remove: 'ctrl-m' } }, 'keys.remove: "ctrl-m" is not a key'],
  [{ keys: { quit: 'q', remove: 'ctrl-c' } }, 'keys.remove: ctrl-c always quits'],
  [{ actions: [action('lint', '#'), action('test', 'n')] }, 'actions.1.key: "n" is also the key for "new"'],
  [{ actions: [action('merge', '#')] }, 'actions.0.name: another action is called "merge"'],
])('%j is refused, with the file and the key', (config, message) => {
  expect(() => keymapOf(config)).toThrow(`config.toml: ${message}`);
});

test('two actions can swap their keys', () => {
  const keymap = keymapOf({ keys: { down: 'k', up: 'j' } });
  expect(keymap.actionFor('Board', 'k').name).toBe('down');
});

test('any bindings are either refused or leave every key with one meaning', () => {
  const { actions } = keymapOf({});
  const key = fc.constantFrom(...actions.flatMap(({ keys }) => keys), ...'#$%&=@^_~;,');
  const bindings = fc.dictionary(fc.constantFrom(...actions.map(({ name }) => name)), key, { maxKeys: 3 });
  const holds = (keys) => {
    try {
      const keymap = keymapOf({ keys });
      const isPlain = (all) => new Set(all).size === all.length;
      return SCREENS.every(({ title }) => isPlain(keymap.actionsOn(title).flatMap((each) => each.keys)));
    } catch (error) {
      return error.code === 'invalid-config';
    }
  };
  fc.assert(fc.property(bindings, holds), { seed: 1, numRuns: 200 });
  for (const name of actions.flatMap(({ keys }) => keys)) expect(keyNamed(name)).toBe(name);
});

test('the tables are read as people save them, and a wrong entry is named', async () => {
  const world = new World();
  const file = `${world.root}/config.toml`;
  world.write(
    file,
    '\ufeff[keys]\r\nremove = "Y"\r\n\r\n[[actions]]\r\nname = "test"\r\ncommand = "npm test"\r\n',
  );
  expect(await loadConfig(file)).toMatchObject({ keys: { remove: 'Y' }, actions: [{ command: 'npm test' }] });
  world.write(file, '[keys]\nshow-board = 7\n[[actions]]\nname = "test"\n');
  await expect(loadConfig(file)).rejects.toThrow(
    /config.toml: keys.show-board: must be a key in quotes.*actions.0.command/,
  );
});

test('the palette runs an action by its name or its help, and only leads to those of other screens', async () => {
  const screen = await openFixed({ config: { actions: [action('run tests')] } });
  screen.press(':run te');
  await screen.sees(/❯ run tests +Run true/);
  screen.press('\x15keeping snapshot', ENTER);
  await screen.sees('3 uncommitted');
  screen.press(ESC, ':undo', ENTER);
  await screen.sees('nothing of yours to undo');
  screen.press(':delete-card', ENTER);
  await screen.sees(/READY 2.*Here it is d: Delete it/s);
  expect(screen.store.dialogs.current).toBeUndefined();
});
