import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changedWords } from '../../../source/tui/diff/changed-words.ts';
import { piecesOf } from '../../../source/tui/diff/colours.ts';
import { FileView, linesIn } from '../../../source/tui/diff/file-view.ts';
import { paint } from '../../../source/tui/diff/paint.ts';
import { lineWidth, textOf } from '../../../source/tui/text/line.ts';

const KINDS = { ' ': 'context', '+': 'added', '-': 'deleted' };

function rowsOf(signed, isWide = false, path = 'a.ts') {
  const lines = signed.map((line) => ({ kind: KINDS[line[0]], text: line.slice(1) }));
  const hunks = [{ oldStart: 1, newStart: 1, heading: '', lines }];
  const view = new FileView({ path, change: 'modified', version: 'v', added: 1, deleted: 1, hunks });
  return view.rows(isWide).filter(({ kind }) => kind === 'code');
}

const textsWith = (path, { line }, wanted) =>
  piecesOf(path, line).flatMap(({ text, tone, fill }) => ([tone, fill].includes(wanted) ? text : []));

test('changed words are marked against the likest line, and a rewritten line has none', () => {
  const rows = rowsOf([
    '-return total + 1;',
    '+log();',
    '+return sum + 1;',
    ' ',
    '-one two three',
    '+four five six',
  ]);
  expect(
    rows.map((row) => ['deletedWord', 'addedWord'].flatMap((fill) => textsWith('a.ts', row, fill))),
  ).toEqual([['total'], [], ['sum'], [], [], []]);
});

test.each([
  [
    "  f(a, b === 'c' ? 'd e' : 'g');",
    "const h = i && f(a, 'g');",
    ["b === 'c' ? 'd e' :", 'const h = i &&'],
  ],
  ['if (a == b)', 'if (a === b)', ['==', '===']],
  ['a(b,c)', 'a(b, c)', [' ']],
])('the words that differ between %s and %s are marked whole', (before, after, words) => {
  const marked = (text, side) => changedWords(before, after, side).map((range) => text.slice(...range));
  expect([...marked(before, 'deleted'), ...marked(after, 'added')]).toEqual(words);
});

test.each([
  ['a.ts', [' /* one', '+two */ const x = 1;'], 'faint', ['two */']],
  ['a.ts', ['  * from the middle', '+ */ const x = 1;'], 'keyword', ['const']],
  ['lib/a.rs', ['+fn main() {}'], 'keyword', ['fn']],
  ['Dockerfile', ['+FROM node'], 'keyword', ['FROM']],
  ['a.constructor', ['+const x'], 'keyword', []],
])('%s is coloured by its syntax: %j', (path, lines, tone, texts) => {
  expect(textsWith(path, rowsOf(lines, false, path).at(-1), tone)).toEqual(texts);
});

test('in one column or two, every line is shown whole, in order and within the width', () => {
  const word = fc.constantFrom(
    'const',
    ' ',
    '\t',
    '"',
    '/*',
    'x',
    '日本',
    '👍',
    '\x1b[2J',
    '\u202e',
    'a'.repeat(30),
  );
  const line = fc.tuple(fc.constantFrom(' ', '+', '-'), fc.array(word, { maxLength: 12 }));
  const holds = (lines, width, isWide) => {
    const signed = lines.map(([sign, words]) => sign + words.join(''));
    const rows = rowsOf(signed, isWide);
    for (const side of ['old', 'new']) {
      const numbers = rows.flatMap(linesIn).flatMap((each) => each[side] ?? []);
      const wanted = signed.filter(([sign]) => sign !== (side === 'old' ? '+' : '-'));
      expect(numbers).toEqual(wanted.map((_, index) => index + 1));
    }
    for (const row of rows) {
      const painted = paint(row, { width, maxHeight: 100 });
      expect(Math.max(...painted.map(lineWidth))).toBeLessThanOrEqual(width);
      const letters = (text) => text.replace(/[^ax]/g, '').length;
      const sides = (row.sides ?? [row.line]).map((each) => each?.source.text ?? '');
      expect(letters(painted.map(textOf).join(''))).toBe(letters(sides.join('')));
    }
  };
  const property = fc.property(
    fc.array(line, { maxLength: 12 }),
    fc.integer({ min: 40, max: 160 }),
    fc.boolean(),
    holds,
  );
  fc.assert(property, { seed: 15, numRuns: 150 });
});
