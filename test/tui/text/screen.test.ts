import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lineWidth, textOf } from '../../../source/tui/text/line.ts';
import { screenLines } from '../../../source/tui/text/screen.ts';

const fitted = (rows, width) =>
  screenLines(
    rows.map((text) => [{ text }]),
    width,
  ).map(textOf);

test('a box drawn for a wider window shrinks, and blank rows close up', () => {
  const rows = ['Done.', '', '', '', `╭${'─'.repeat(38)}╮`, `│ > hello${' '.repeat(30)}│`];
  expect(fitted(rows, 14)).toEqual(['Done.', '', '╭────────────╮', '│ > hello    │']);
});

test('every word of a screen is kept, within the width', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '    ', '語', '────') });
  const rows = fc.array(fc.array(fc.record({ text, bold: fc.boolean() })));
  const words = (lines) => lines.map(textOf).join('').replace(/[ ─]/g, '');
  const holds = (screen, width) => {
    const lines = screenLines(screen, width);
    expect(words(lines)).toBe(words(screen));
    expect(lines.filter((line) => lineWidth(line) > width)).toEqual([]);
  };
  fc.assert(fc.property(rows, fc.integer({ min: 2, max: 40 }), holds), { seed: 1 });
});
