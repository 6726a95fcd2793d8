import type { Dirent } from 'node:fs';
import ignore from 'ignore';
import type { Config } from '../../store/config.ts';
import { nameOf, type RawPath, toRaw } from '../../system/raw-path.ts';

export const WELL_KNOWN_CACHES = ['node_modules', '.venv', '__pycache__'];

/** Whether a folder, given what it holds, is one that a build or an install makes again. */
export type CacheTest = (folder: RawPath, items: readonly Dirent[]) => boolean;

export function cacheTest({ cleanup }: Config): CacheTest {
  const configured = ignore({ ignorecase: false, allowRelativePaths: true }).add(cleanup.caches.map(toRaw));
  return (folder, items) =>
    WELL_KNOWN_CACHES.includes(nameOf(folder)) ||
    items.some(({ name }) => name === 'CACHEDIR.TAG') ||
    (cleanup.caches.length > 0 && configured.ignores(`${folder}/`));
}
