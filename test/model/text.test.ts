import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  formatSize,
  formatSpan,
  printable,
  printableLine,
  printableOutput,
} from '../../source/model/text.ts';

test('no control or bidi character survives', () => {
  const nasty = fc.constantFrom(
    '\x1b[2J',
    '\x1b]0;x\x07',
    '\r',
    '\x9b',
    '\u202e',
    '\u2066',
    '\0',
    '\x7f',
    '\b',
    '\n',
  );
  const text = fc.array(fc.oneof(nasty, fc.string({ unit: 'binary' }))).map((parts) => parts.join(''));
  const property = fc.property(text, (given) => {
    expect(printableLine(given)).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
    expect((printable(given) + printableOutput(given)).replace(/[\n\t]/g, '')).not.toMatch(
      /[\p{Cc}\p{Bidi_Control}]/u,
    );
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});

test('ordinary text is left alone', () => {
  expect(printable('naïve 日本語 🎉\n\tindented')).toBe('naïve 日本語 🎉\n\tindented');
});

test("a program's colours and progress returns are dropped", () => {
  expect(printableOutput('\x1b[32mok\x1b[0m\r\n50%\r100%')).toBe('ok\n50%\n100%');
});

test('sizes and spans are short', () => {
  expect([0, 1536, 20 * 1024 ** 2].map(formatSize)).toEqual(['0 B', '1.5 KiB', '20 MiB']);
  expect([5000, 720_000, 7_200_000, 259_200_000].map(formatSpan)).toEqual(['now', '12m', '2h', '3d']);
});
