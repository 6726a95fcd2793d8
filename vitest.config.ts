import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const ALL = 'test/**/*.test.{ts,tsx}';
/** These replace modules or timers. */
const ISOLATED = ['test/{tui,holder}/**/*.test.{ts,tsx}', 'test/gateway/restart.test.ts'];

export default defineConfig({
  test: {
    alias: { 'ink-table': fileURLToPath(new URL('test/support/ink-table.ts', import.meta.url)) },
    // Loading the source afresh for each file would take a tenth of the suite's time.
    projects: [
      { extends: true, test: { name: 'shared', include: [ALL], exclude: ISOLATED, isolate: false } },
      { extends: true, test: { name: 'isolated', include: ISOLATED } },
    ],
    restoreMocks: true,
    // Generous, because no test measures time: a limit is only there to end a hang.
    testTimeout: 180_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 60_000, interval: 25 }, requireAssertions: true },
    maxWorkers: '100%',
  },
});
