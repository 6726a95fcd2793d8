import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Keymap } from '../../../source/tui/keymap/keymap.ts';
import { SCREENS } from '../../../source/tui/screens/index.ts';
import { PROJECT, World } from '../../support/world.ts';
import { open } from '../open.ts';

const keymap = new Keymap(SCREENS);

test('docs/keys.md has every key as it is; --update writes its tables', async () => {
  const path = join(PROJECT, 'docs/keys.md');
  const parts = fs.readFileSync(path, 'utf8').split(/^(?=## )/m);
  const code = (words) => words.map((word) => `\`${word}\``).join(' ');
  for (const { title, actions } of keymap.sections) {
    const at = parts.findIndex((part) => part.startsWith(`## ${title}\n`));
    expect(parts[at], title).toContain('| Key | Action |');
    const rows = actions.map(({ keys, help, name }) => `| ${code(keys)} | ${help} | ${code([name])} |\n`);
    const table = `| Key | Action | Name |\n|---|---|---|\n${rows.join('')}`;
    parts[at] = parts[at].replace(/^\| Key \| Action \|.*\n(\|.*\n)+/m, () => table);
  }
  await expect(parts.join('')).toMatchFileSnapshot(path);
});

test.each(SCREENS)('no key or name has two meanings on $title', ({ title }) => {
  const keys = keymap.actionsOn(title).flatMap((action) => action.keys);
  const names = keymap.actionsOn(title).map((action) => action.name);
  expect([keys, names]).toEqual([[...new Set(keys)], [...new Set(names)]]);
});

test('the help lists every key of the screen', async () => {
  const screen = await open(new World(), { width: 120, height: 60 });
  screen.press('3?');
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
