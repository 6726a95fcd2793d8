import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { KEYMAP } from '../../../source/tui/keymap/keymap.ts';
import { SCREENS } from '../../../source/tui/state/view.ts';
import { PROJECT, World } from '../../support/world.ts';
import { open } from '../open.ts';

test.each(Object.keys(KEYMAP))('docs/keys.md has the keys of "%s" as they are', (section) => {
  const page = fs.readFileSync(join(PROJECT, 'docs/keys.md'), 'utf8');
  const text = page.split(/^## /m).find((part) => part.startsWith(`${section}\n`));
  const rows = KEYMAP[section].map(
    ({ keys, help }) => `| ${keys.map((key) => `\`${key}\``).join(' ')} | ${help} |`,
  );
  expect(text).toContain(['| Key | Action |', '|---|---|', ...rows, ''].join('\n').concat('\n'));
});

test.each(SCREENS)('no key has two meanings on %s', (screen) => {
  const keys = [...KEYMAP[screen], ...KEYMAP.Moving, ...KEYMAP.Everywhere].flatMap((binding) => binding.keys);
  expect(keys).toEqual([...new Set(keys)]);
});

test('the help lists every key of the screen', async () => {
  const screen = await open(new World(), { width: 120, height: 60 });
  screen.press('4?');
  await screen.sees('esc close');
  for (const { help } of [...KEYMAP.Board, ...KEYMAP.Moving, ...KEYMAP.Everywhere])
    expect(screen.text()).toContain(help);
});

test('a paste outside a field is never taken for keys', async () => {
  const world = new World();
  await world.create();
  const screen = await open(world);
  screen.press('\x1b[200~dyq\x1b[201~');
  expect([screen.ui.jobs.running, screen.ui.dialogs.current, screen.terminal.hasQuit]).toEqual([
    [],
    undefined,
    false,
  ]);
});
