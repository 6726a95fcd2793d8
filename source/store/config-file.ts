import * as z from 'zod/mini';
import { DETACH_KEY } from '../model/terminal/detach-key.ts';
import { validate } from '../model/validate.ts';
import type { Config } from './config.ts';
import { readToml } from './toml.ts';
import { actionsList, keysTable, uiSettings } from './ui-config.ts';

export const table = <Shape extends z.core.$ZodLooseShape>(shape: Shape) =>
  z.optional(z.partial(z.strictObject(shape)));

/** Node's timers overflow after 24 days. */
export const seconds = z.number().check(z.gte(0), z.lte(2_000_000));

export const branchTemplate = z.string().check(
  z.includes('{name}', 'must hold {name}, so that each worktree gets its own branch'),
  z.refine(
    (template) => !/[{}]/.test(template.replace(/\{(name|user|agent)\}/g, '')),
    'may hold only {name}, {user} and {agent} in braces',
  ),
);

const amount = z.number().check(z.gte(0));
const atLeastOne = z.int().check(z.gte(1));

const configFile = z.strictObject({
  default_agent: z.optional(z.string()),
  cleanup: table({ idle_days: amount, snapshot_days: amount, caches: z.array(z.string()) }),
  snapshot: table({ max_file_mib: amount, max_total_mib: amount }),
  scripts: table({ timeout_seconds: seconds, require_trust: z.boolean() }),
  create: table({
    fetch_timeout_seconds: seconds.check(z.gt(0)),
    first_port: z.int().check(z.gte(1024), z.lte(60_000)),
    branch_template: branchTemplate,
  }),
  runs: table({ max_per_agent: atLeastOne, max_total: atLeastOne, timeout_seconds: seconds }),
  notify: table({ command: z.array(z.string()), desktop: z.boolean() }),
  terminal: table({
    detach_key: z
      .string()
      .check(z.regex(DETACH_KEY, 'must be like "ctrl-q", and not ctrl-h, ctrl-i, ctrl-j or ctrl-m')),
  }),
  board: table({ concurrency: atLeastOne }),
  ui: table(uiSettings),
  keys: z.optional(keysTable),
  actions: z.optional(actionsList),
  gateway: table({
    host: z.string(),
    port: z.int().check(z.gte(0), z.lte(65_535)),
    tls_cert: z.string(),
    tls_key: z.string(),
  }),
});

export function readConfigFile(path: string, defaults: Config): Config {
  const file = validate(configFile, readToml(path) ?? {}, 'invalid-config', path);
  return {
    default_agent: file.default_agent,
    cleanup: { ...defaults.cleanup, ...file.cleanup },
    snapshot: { ...defaults.snapshot, ...file.snapshot },
    scripts: { ...defaults.scripts, ...file.scripts },
    create: { ...defaults.create, ...file.create },
    runs: { ...defaults.runs, ...file.runs },
    notify: { ...defaults.notify, ...file.notify },
    terminal: { ...defaults.terminal, ...file.terminal },
    board: { ...defaults.board, ...file.board },
    ui: { ...defaults.ui, ...file.ui },
    keys: file.keys ?? defaults.keys,
    actions: file.actions ?? defaults.actions,
    gateway: { ...defaults.gateway, ...file.gateway },
  };
}
