import { expect, onTestFinished, test, vi } from 'vitest';
import { Conflicts } from '../../../source/tui/data/conflicts.ts';

test('old work that comes into view starts no second forecast, but new work does', async () => {
  vi.useFakeTimers({ now: 1000 });
  onTestFinished(() => vi.useRealTimers());
  const call = vi.fn(async () => ({ pairs: [], withTarget: [] }));
  const conflicts = new Conflicts({ call, obstacle() {} }, () => {}, new AbortController().signal);
  const forecastsAfter = async (id, activeAt) => {
    conflicts.notice([{ id, repoRoot: '/repo', status: { state: 'dirty', activeAt } }]);
    await vi.runAllTimersAsync();
    return call.mock.calls.length;
  };
  expect(await forecastsAfter('first', 1)).toBe(1);
  expect(await forecastsAfter('old', 1)).toBe(1);
  expect(await forecastsAfter('new', Date.now())).toBe(2);
  expect(await forecastsAfter('old', 1)).toBe(3);
});
