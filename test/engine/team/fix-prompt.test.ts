import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fixPrompt } from '../../../source/engine/team/pull-requests/fix-prompt.ts';

const pieces = [
  'STRANGER',
  '\n',
  '\r',
  '\r\n',
  '\x1b[201~',
  '\x9b',
  '\0',
  '\u2028',
  '\u202e',
  '@',
  '\\',
  '漢',
  ' ',
  '>',
];
const text = fc
  .tuple(fc.array(fc.constantFrom(...pieces), { maxLength: 12 }), fc.constantFrom(1, 1, 3000))
  .map(([parts, times]) => parts.join('').repeat(times));
const check = fc.record({ name: text, url: text, log: text });
const thread = fc.record({
  place: text,
  comments: fc.array(fc.record({ author: text, text }), { maxLength: 8 }),
});

test("a stranger's text is quoted, bounded, and free of control characters and mentions of files", () => {
  const property = fc.property(fc.array(check), fc.array(thread), (checks, threads) => {
    const { prompt } = fixPrompt(7, { checks, threads, isPartial: false });
    const unquoted = prompt.split('\n').filter((line) => !line.startsWith('> '));
    expect(unquoted.filter((line) => /STRANGER|漢/.test(line))).toEqual([]);
    expect(prompt).not.toMatch(/[^\P{Cc}\n\t]|[\u2028\u202e]|(?<!\\)@|\\\\@/u);
    // Linux allows an argument this much.
    expect(Buffer.byteLength(prompt)).toBeLessThan(128 * 1024);
  });
  fc.assert(property, { seed: 16, numRuns: 100 });
});

test('what does not fit is said to be missing', () => {
  const threads = Array(100).fill({ comments: [{ author: 'reviewer', text: 'x'.repeat(500) }] });
  expect(fixPrompt(7, { checks: [], threads, isPartial: false })).toMatchObject({
    isPartial: true,
    prompt: expect.stringContaining('There is more'),
  });
});
