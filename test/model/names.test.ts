import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkName, slug } from '../../source/model/names.ts';
import { didYouMean } from '../../source/model/nearest.ts';
import { ADJECTIVES, NOUNS, pickRunName, sanitiseAgentId } from '../../source/model/run-names.ts';

test.each([
  ['My_Agent!!!', 'my-agent'],
  ['--a..b--', 'a-b'],
  ['../../etc', 'etc'],
])('the agent id %s becomes %s', (id, sanitised) => {
  expect(sanitiseAgentId(id)).toBe(sanitised);
});

test('an agent id with nothing left is an error', () => {
  expect(() => sanitiseAgentId('!!!')).toThrow('"!!!"');
});

test('there are 50 distinct words of each kind', () => {
  expect([new Set(ADJECTIVES).size, new Set(NOUNS).size]).toEqual([50, 50]);
});

test('any agent id gives a valid run name', () => {
  const property = fc.property(
    fc.string({ unit: 'binary', maxLength: 200, size: 'max' }),
    fc.double({ min: 0, max: 1, maxExcluded: true, noNaN: true }),
    (id, random) => {
      fc.pre(slug(id, 64) !== '');
      const { name, branch } = pickRunName(id, () => random);
      expect(checkName(name)).toBe(name);
      expect(branch).toMatch(/^wt\/[a-z0-9]+(-[a-z0-9]+)*\/[a-z]+-[a-z]+$/);
    },
  );
  fc.assert(property, { seed: 2, examples: [['a'.repeat(200), 0.5]] });
});

test.each(['', 'Upper', '-x', 'a/b', '../out', 'a\n', 'a'.repeat(65)])('%j is not a name', (name) => {
  expect(() => checkName(name)).toThrow('not a valid name');
});

test('a typo gets a suggestion, and an unrelated word none', () => {
  expect(didYouMean('lsit', ['list', 'merge'])).toBe('Did you mean "list"?');
  expect(didYouMean('zebra', ['list', 'merge'])).toBeUndefined();
});
