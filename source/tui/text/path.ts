import { resolve } from 'node:path';
import { CoppiceError } from '../../model/errors.ts';
import { expandHome } from '../../system/files.ts';
import type { UiHost } from '../ui.ts';

export function shortPath(path: string, { home }: UiHost): string {
  return path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

/** A folder as a person types it. */
export function fullPath(typed: string, { home, cwd }: UiHost): string {
  if (typed === '') throw new CoppiceError('usage', 'Give the path of a repository.');
  return resolve(cwd ?? home, expandHome(typed, home));
}
