import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { openFixed } from '../frames/fixture.ts';

const [CLICK, WHEEL_DOWN] = [0, 65];

/** Uses the mouse on the first place that shows `text`. */
function point(screen, button, text) {
  const lines = screen.text().split('\n');
  const y = lines.findIndex((line) => line.includes(text));
  const at = `${button};${stringWidth(lines[y].split(text)[0]) + 1};${y + 1}`;
  screen.press(`\x1b[<${at}M`, button === CLICK ? `\x1b[<${at}m` : '');
}

test.each([80, 160])(
  'at %i columns a click selects, and the wheel scrolls what it is over',
  async (width) => {
    const screen = await openFixed({ width, height: 30 });
    point(screen, CLICK, 'prices');
    await screen.sees(/❯ +prices/);
    point(screen, WHEEL_DOWN, 'search');
    await screen.sees(/^(?=.*2 files).*❯ +a-name/s);
    point(screen, WHEEL_DOWN, '2 files');
    await screen.sees(/ 4-\d+ of/);
    point(screen, CLICK, 'Commits');
    await screen.sees('Check the password');
    point(screen, CLICK, 'Board');
    await screen.sees('Into French');
    point(screen, CLICK, 'Drop');
    await screen.sees('The setup script failed');
  },
);

test('a click does nothing while a dialog is open', async () => {
  const screen = await openFixed();
  screen.press('d');
  await screen.sees('3 uncommitted');
  point(screen, CLICK, 'Snapshots');
  expect([screen.store.view.screen, screen.store.dialogs.current]).toEqual(['Worktrees', expect.anything()]);
});

test("the terminal's answer about its background sets the theme and is no key, however it is split", async () => {
  const screen = await openFixed();
  const answer = '\x1b]11;rgb:fdfd/f6f6/dddd\x1b\\';
  for (let at = 2; at < answer.length; at++) {
    screen.store.view.theme = 'dark';
    screen.press(answer.slice(0, at));
    screen.press(answer.slice(at));
    expect([screen.store.view.theme, screen.store.dialogs.current]).toEqual(['light', undefined]);
  }
  screen.press('\x1b]11;rgb:00/2b/36\x07');
  expect(screen.store.view.theme).toBe('dark');
});
