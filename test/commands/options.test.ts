import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FLAGS } from '../../source/commands/flags.ts';
import { readOptions } from '../../source/commands/options.ts';

const text = fc.oneof(
  fc.constantFrom(
    '',
    'false',
    'true',
    '007',
    '1e3',
    '- a list',
    '"quoted"',
    "'a'",
    'a=b',
    'a.b',
    'two\nlines',
    '-',
  ),
  fc.string().filter((value) => !value.startsWith('-')),
);

test('any options, with any text between and in them, arrive as they were typed', () => {
  const use = fc.tuple(
    fc.constantFrom(...Object.keys(FLAGS)),
    text,
    fc.boolean(),
    fc.array(text, { maxLength: 1 }),
  );
  fc.assert(
    fc.property(fc.uniqueArray(use, { selector: ([name]) => name, maxLength: 12, size: 'max' }), (uses) => {
      const argv = uses.flatMap(([name, value, isJoined, words]) => {
        const withValue = isJoined ? [`--${name}=${value}`] : [`--${name}`, value];
        return [...(FLAGS[name].value ? withValue : [`--${name}`]), ...words];
      });
      const flags = uses.map(([name, value]) => [
        name,
        FLAGS[name].many ? [value] : FLAGS[name].value ? value : true,
      ]);
      expect(readOptions(argv)).toEqual({
        words: uses.flatMap((one) => one[3]),
        flags: Object.fromEntries(flags),
      });
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('short options, a repeated switch and a value that begins with a dash', () => {
  expect(
    readOptions(['-h', '-V', '--json', '--json', '--base-ref', '-x', '--after=a', '--after', 'b']).flags,
  ).toEqual({
    help: true,
    version: true,
    json: true,
    'base-ref': '-x',
    after: ['a', 'b'],
  });
});

test.each([
  [['--baseRef', 'x'], 'Unknown option --baseRef.'],
  [['--no-json'], 'Unknown option --no-json.'],
  [['--json=false'], '--json takes no value.'],
  [['--name', '--json'], '--name needs a value.'],
  [['--base-ref=a', '--base-ref=b'], '--base-ref was given more than once.'],
])('%j is refused', (argv, message) => {
  expect(() => readOptions(argv)).toThrow(message);
});
