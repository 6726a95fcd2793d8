import { isAbsolute, join, normalize } from 'node:path';
import { isExecutable } from '../system/files.ts';
import type { GitConfig } from './config.ts';
import type { Git } from './git.ts';

/** Whether git might run something at `event`. */
export function mayHaveHook(hooksDir: string, config: GitConfig, event: string): boolean {
  return isExecutable(join(hooksDir, event)) || configuresHook(config, event);
}

/** The shell commands that git's config sets for `event`, in git's order. Before 2.54 there are none. */
export async function configuredHooks(git: Git, config: GitConfig, event: string) {
  if (!configuresHook(config, event)) return [];
  const { code, stdout } = await git.attempt(['hook', 'list', '-z', event]);
  return (code === 0 ? stdout.toString().split('\0') : []).flatMap((name) => {
    const command = config.get(`hook.${name}.command`);
    return command ? { name, command } : [];
  });
}

/** A `core.hooksPath` that git looks for in each checkout anew. */
export function relativeHooksPath(config: GitConfig): string | undefined {
  const path = config.get('core.hookspath');
  return !path || isAbsolute(path) || /^(~|%\()/.test(path) ? undefined : normalize(path).replace(/\/$/, '');
}

function configuresHook(config: GitConfig, event: string): boolean {
  return config.entries.some(([key, value]) => /^hook\..+\.event$/.test(key) && value === event);
}
