import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { fit, printable, textOf } from '../../../source/tui/text/line.ts';
import { wrap } from '../../../source/tui/text/wrap.ts';

const pieces = [
  'a',
  'word',
  ' ',
  '語',
  '👩‍💻',
  '❤️',
  'e\u0301',
  '\t',
  '\x1b[2J',
  '\x9b',
  '\u202e',
  '\r',
  '⚡',
];
const text = fc.array(fc.constantFrom(...pieces), { maxLength: 40 }).map((parts) => parts.join(''));
const width = fc.integer({ min: 2, max: 30 });

test('fitted text never exceeds its width, and holds no control character', () => {
  const property = fc.property(text, text, width, fc.nat(10), (one, other, cells, from) => {
    const fitted = textOf(fit([one, other], cells, from));
    expect(fitted).toBe(printable(stripVTControlCharacters(fitted)));
    expect(stringWidth(fitted)).toBeLessThanOrEqual(cells);
  });
  fc.assert(property, { seed: 1 });
});

test('wrapping loses nothing but the spaces at which it breaks', () => {
  const property = fc.property(text, width, (whole, cells) => {
    const rows = wrap(whole, cells);
    expect(rows.join('').replaceAll(' ', '')).toBe(printable(whole).replaceAll(' ', ''));
    expect(Math.max(...rows.map((row) => stringWidth(row)))).toBeLessThanOrEqual(cells);
  });
  fc.assert(property, { seed: 1 });
});
