import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    alias: { 'ink-table': fileURLToPath(new URL('test/support/ink-table.ts', import.meta.url)) },
    include: ['test/**/*.test.{ts,tsx}'],
    // Generous, because no test measures time: a limit is only there to end a hang.
    testTimeout: 180_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 60_000, interval: 25 }, requireAssertions: true },
    maxWorkers: '100%',
  },
});
