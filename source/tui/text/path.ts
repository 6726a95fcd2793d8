import { resolve } from 'node:path';
import { CoppiceError } from '../../model/errors.ts';
import { expandHome } from '../../system/files.ts';
import type { Host } from '../store/store.ts';

export function shortPath(path: string, { home }: Host): string {
  return path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

/** A folder as a person types it. */
export function fullPath(typed: string, { home, cwd }: Host): string {
  if (typed === '') throw new CoppiceError('usage', 'Give the path of a repository.');
  return resolve(cwd ?? home, expandHome(typed, home));
}
