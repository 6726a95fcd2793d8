import fc from 'fast-check';
import { expect, test } from 'vitest';
import { classifyExit, decide } from '../../source/model/decision.ts';

const usual = { attempts: 1, stopped: false, lossless: false, autoMerge: false, cleanup: false };

test.each([
  [{ exit: 'success', lossless: true, autoMerge: true }, 'remove'],
  [{ exit: 'success', lossless: true, onlyPushed: true, autoMerge: true }, 'merge'],
  [{ exit: 'success' }, 'kept'],
  [{ exit: 'success', cleanup: true }, 'commit-and-remove'],
  [{ exit: 'success', autoMerge: true, cleanup: true }, 'merge'],
  [{ exit: 'success', autoMerge: true, merge: 'merged' }, 'merged'],
  [{ exit: 'success', autoMerge: true, cleanup: true, merge: 'conflicts' }, 'conflicts'],
  [{ exit: 'success', autoMerge: true, cleanup: true, merge: 'check-failed' }, 'check-failed'],
  [{ exit: 'success', autoMerge: true, merge: 'nothing-to-merge' }, 'kept'],
  [{ exit: 'success', autoMerge: true, merge: 'nothing-to-merge', lossless: true }, 'remove'],
  [{ exit: 'retry', attempts: 1 }, 'retry'],
  [{ exit: 'retry', attempts: 2, lossless: true }, 'retry'],
  [{ exit: 'retry', attempts: 3, autoMerge: true }, 'kept'],
  [{ exit: 'retry', attempts: 3, lossless: true }, 'remove'],
  [{ exit: 'keep-alive', lossless: true, autoMerge: true, cleanup: true }, 'kept'],
  [{ exit: 'error', autoMerge: true }, 'kept'],
  [{ exit: 'error', lossless: true }, 'remove'],
  [{ exit: 'error', cleanup: true }, 'remove'],
  [{ exit: 'error', stopped: true, cleanup: true }, 'kept'],
])('%j decides %s', (facts, decision) => {
  expect(decide({ ...usual, ...facts })).toBe(decision);
});

test('only success merges, and work goes only when lossless or asked to', () => {
  const facts = fc.record({
    exit: fc.constantFrom('success', 'retry', 'keep-alive', 'error'),
    attempts: fc.integer({ min: 1, max: 3 }),
    stopped: fc.boolean(),
    lossless: fc.boolean(),
    autoMerge: fc.boolean(),
    cleanup: fc.boolean(),
  });
  const property = fc.property(facts, (given) => {
    const decision = decide(given);
    expect(decision !== 'merge' || (given.exit === 'success' && given.autoMerge)).toBe(true);
    expect(!decision.endsWith('remove') || given.lossless || given.cleanup).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  [0, false, 'success'],
  [75, false, 'retry'],
  [3, false, 'keep-alive'],
  [2, false, 'error'],
  [undefined, false, 'error'],
  [75, true, 'error'],
  [3, true, 'error'],
])('exit code %s, built in: %s, is %s', (code, builtIn, exit) => {
  expect(classifyExit(code, { builtIn, retryCodes: [75] })).toBe(exit);
});
