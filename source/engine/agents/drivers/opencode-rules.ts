import * as z from 'zod/mini';
import type { Turn } from './driver.ts';

const rules = z.record(z.string(), z.union([z.string(), z.record(z.string(), z.string())]));
const config = z.object({ permission: z.optional(rules) });
type Rules = z.infer<typeof rules>;

export function parseRules(output: string): Rules | undefined {
  try {
    return z.parse(config, JSON.parse(output)).permission ?? {};
  } catch {
    return undefined;
  }
}

/** The last rule that matches wins. Keys with a star are new, and so come after the user's. */
export function askingRules(own: Rules, more: Rules = {}): Turn['env'] {
  const added = { 'edit*': tightened(own, 'edit'), 'bash*': tightened(own, 'bash'), ...more };
  return { OPENCODE_PERMISSION: JSON.stringify({ ...own, ...added }) };
}

/** Asks about everything that the user's rules for a tool do not deny. */
function tightened(own: Rules, tool: string): Record<string, string> {
  const result = new Map([['*', 'ask']]);
  for (const [key, value] of Object.entries(own)) {
    if (!matches(key, tool)) continue;
    for (const [pattern, action] of Object.entries(typeof value === 'string' ? { '*': value } : value)) {
      result.delete(pattern);
      result.set(pattern, action === 'deny' ? 'deny' : 'ask');
    }
  }
  return Object.fromEntries(result);
}

function matches(wildcard: string, name: string): boolean {
  const pattern = wildcard.replace(/\W/g, (sign) => ({ '*': '.*', '?': '.' })[sign] ?? `\\${sign}`);
  return new RegExp(`^${pattern}$`).test(name);
}
