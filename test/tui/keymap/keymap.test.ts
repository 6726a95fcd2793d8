import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Keymap } from '../../../source/tui/keymap/keymap.ts';
import { SCREENS } from '../../../source/tui/screens/index.ts';
import { PROJECT, World } from '../../support/world.ts';
import { open } from '../open.ts';

const keymap = new Keymap(SCREENS);

test.each(keymap.sections)('docs/keys.md has the keys of $title as they are', ({ title, actions }) => {
  const page = fs.readFileSync(join(PROJECT, 'docs/keys.md'), 'utf8');
  const text = page.split(/^## /m).find((part) => part.startsWith(`${title}\n`));
  const rows = actions.map(({ keys, help }) => `| ${keys.map((key) => `\`${key}\``).join(' ')} | ${help} |`);
  expect(text).toContain(['| Key | Action |', '|---|---|', ...rows, ''].join('\n').concat('\n'));
});

test.each(SCREENS)('no key or name has two meanings on $title', ({ title }) => {
  const keys = keymap.actionsOn(title).flatMap((action) => action.keys);
  const names = keymap.actionsOn(title).map((action) => action.name);
  expect([keys, names]).toEqual([[...new Set(keys)], [...new Set(names)]]);
});

test('the help lists every key of the screen', async () => {
  const screen = await open(new World(), { width: 120, height: 60 });
  screen.press('4?');
  await screen.sees('esc close');
  for (const { help } of keymap.actionsOn('Board')) expect(screen.text()).toContain(help);
});

test('a paste outside a field is never taken for keys', async () => {
  const world = new World();
  await world.create();
  const screen = await open(world);
  screen.press('\x1b[200~dyq\x1b[201~');
  expect([screen.store.jobs.running, screen.store.dialogs.current, screen.terminal.hasQuit]).toEqual([
    [],
    undefined,
    false,
  ]);
});
