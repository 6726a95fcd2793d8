import * as z from 'zod/mini';
import { validate } from '../model/validate.ts';
import { type Config, DEFAULT_CONFIG } from './config.ts';
import { readToml } from './toml.ts';

export const table = <Shape extends z.core.$ZodLooseShape>(shape: Shape) =>
  z.optional(z.partial(z.strictObject(shape)));

/** Node's timers overflow after 24 days. */
export const seconds = z.number().check(z.gte(0), z.lte(2_000_000));

const amount = z.number().check(z.gte(0));
const atLeastOne = z.int().check(z.gte(1));

const configFile = z.strictObject({
  default_agent: z.optional(z.string()),
  cleanup: table({ idle_days: amount, snapshot_days: amount, caches: z.array(z.string()) }),
  snapshot: table({ max_file_mib: amount, max_total_mib: amount }),
  scripts: table({ timeout_seconds: seconds }),
  create: table({
    fetch_timeout_seconds: seconds.check(z.gt(0)),
    first_port: z.int().check(z.gte(1024), z.lte(60_000)),
  }),
  runs: table({ max_per_agent: atLeastOne, max_total: atLeastOne, timeout_seconds: seconds }),
  board: table({ concurrency: atLeastOne }),
  gateway: table({
    host: z.string(),
    port: z.int().check(z.gte(0), z.lte(65_535)),
    tls_cert: z.string(),
    tls_key: z.string(),
  }),
});

export function readConfigFile(path: string): Config {
  const file = validate(configFile, readToml(path) ?? {}, 'invalid-config', path);
  return {
    default_agent: file.default_agent,
    cleanup: { ...DEFAULT_CONFIG.cleanup, ...file.cleanup },
    snapshot: { ...DEFAULT_CONFIG.snapshot, ...file.snapshot },
    scripts: { ...DEFAULT_CONFIG.scripts, ...file.scripts },
    create: { ...DEFAULT_CONFIG.create, ...file.create },
    runs: { ...DEFAULT_CONFIG.runs, ...file.runs },
    board: { ...DEFAULT_CONFIG.board, ...file.board },
    gateway: { ...DEFAULT_CONFIG.gateway, ...file.gateway },
  };
}
