import { defineConfig } from 'vitest/config';
import { INK_TABLE, inkTableAsModule } from './scripts/build/ink-table.js';

export default defineConfig({
  plugins: [
    {
      name: 'ink-table',
      enforce: 'pre',
      load: (path) => (INK_TABLE.test(path) ? inkTableAsModule(path) : null),
    },
  ],
  test: {
    server: { deps: { inline: ['ink-table'] } },
    include: ['test/**/*.test.{ts,tsx}'],
    // Generous, because no test measures time: a limit is only there to end a hang.
    testTimeout: 180_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 60_000, interval: 25 }, requireAssertions: true },
    maxWorkers: '100%',
  },
});
