import { exists } from '../system/files.ts';
import type { CustomAction } from './ui-config.ts';

/** Named as in config.toml. */
export const DEFAULT_CONFIG = {
  default_agent: undefined as string | undefined,
  cleanup: { idle_days: 7, snapshot_days: 30, caches: [] as string[] },
  snapshot: { max_file_mib: 20, max_total_mib: 100 },
  scripts: { timeout_seconds: 600, require_trust: false },
  create: { fetch_timeout_seconds: 10, first_port: 20_000, branch_template: undefined as string | undefined },
  runs: { max_per_agent: 5, max_total: 20, timeout_seconds: 0 },
  notify: { command: [] as string[], desktop: true },
  terminal: { detach_key: 'ctrl-q' },
  board: { concurrency: 3 },
  ui: { mouse: true, notifications: true, theme: 'auto' as 'auto' | 'dark' | 'light' },
  keys: {} as Record<string, string | string[]>,
  actions: [] as CustomAction[],
  gateway: {
    host: '127.0.0.1',
    port: 18_790,
    tls_cert: undefined as string | undefined,
    tls_key: undefined as string | undefined,
  },
};

export type Config = typeof DEFAULT_CONFIG;

export async function loadConfig(path: string): Promise<Config> {
  // Most people have no such file, and need not wait for its parser to load.
  return exists(path)
    ? (await import('./config-file.ts')).readConfigFile(path, DEFAULT_CONFIG)
    : DEFAULT_CONFIG;
}
