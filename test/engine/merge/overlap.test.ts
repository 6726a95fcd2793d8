import fc from 'fast-check';
import { expect, test } from 'vitest';
import { overlappingPairs } from '../../../source/engine/merge/overlap.ts';

const path = fc
  .array(fc.constantFrom('a', 'b', 'c'), { minLength: 1, maxLength: 3 })
  .map((parts) => parts.join('/'));
const change = fc.record({ path, change: fc.constantFrom('A', 'D', 'M') });

function mayConflict(one, other) {
  const folder = one.path.split('/').slice(0, -1).join('/');
  return (
    `${other.path}/`.startsWith(`${one.path}/`) ||
    (one.change === 'A' && other.change === 'D' && other.path.startsWith(`${folder}/`))
  );
}

test('the pairs are those that comparing every change with every other finds', () => {
  const property = fc.property(fc.array(fc.array(change, { maxLength: 3 })), (lists) => {
    const works = lists.map((changes, index) => ({ changes, index }));
    const expected = works.flatMap((a) =>
      works
        .slice(a.index + 1)
        .filter((b) => a.changes.some((x) => b.changes.some((y) => mayConflict(x, y) || mayConflict(y, x))))
        .map((b) => [a, b]),
    );
    expect(overlappingPairs(works)).toEqual(expected);
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

test('100 worktrees may share a file, and 101 are refused', () => {
  const sharing = (length) => Array.from({ length }, () => ({ changes: [{ path: 'a', change: 'M' }] }));
  expect(overlappingPairs(sharing(100))).toHaveLength(4950);
  expect(() => overlappingPairs(sharing(101))).toThrow(/More than 5000 pairs/);
});
