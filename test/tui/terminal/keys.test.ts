import { expect, test } from 'vitest';
import { KeyReader } from '../../../source/tui/terminal/keys.ts';

const read = (...chunks) => {
  const reader = new KeyReader();
  return chunks.flatMap((chunk) => reader.read(chunk));
};

test('joined keys are taken one by one', () => {
  const names = read('jj\x1b[B\x1bOA\x1b[6~\x1b[1;5C\x04 😀\r\x1bq\x1b').map(({ name }) => name);
  expect(names).toEqual([
    'j',
    'j',
    'down',
    'up',
    'pgdn',
    'right',
    'ctrl-d',
    'space',
    '😀',
    'enter',
    'alt-q',
    'esc',
  ]);
});

test('a sequence that is no key types nothing', () => {
  expect(read('\x1b[?1;2c\x1b[99;10;10X')).toEqual([{ name: 'unknown' }, { name: 'unknown' }]);
});

test('a paste is one key, wherever it is cut', () => {
  const input = '\x1b[200~dy\rq\x1b[201~j';
  for (let cut = 2; cut < input.length; cut++) {
    expect(read(input.slice(0, cut), input.slice(cut))).toEqual([
      { name: 'paste', text: 'dy\nq' },
      { name: 'j', text: 'j' },
    ]);
  }
});
