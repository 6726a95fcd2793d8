import type { Dirent } from 'node:fs';
import ignore from 'ignore';
import type { Config } from '../../store/config.ts';
import { nameOf, type RawPath, toRaw } from '../../system/raw-path.ts';

/** Only the tool that names them writes these. `dist`, `build` and `out` could hold anything. */
export const WELL_KNOWN_CACHES: ReadonlySet<string> = new Set([
  ...['node_modules', '.next', '.nuxt', '.turbo', '.svelte-kit', '.parcel-cache', '.vite', '.swc'],
  ...['.angular', '.astro', '.docusaurus', '.react-router', '.vinxi', '.open-next', '.contentlayer'],
  ...['.nyc_output', '.rollup.cache', '.rpt2_cache', '.sass-cache', '.jekyll-cache'],
  ...['.venv', '__pycache__', '.pytest_cache', '.mypy_cache', '.ruff_cache', '.tox', '.nox'],
  ...['.dart_tool', '.zig-cache', '.stack-work'],
]);

/** Whether a folder, given what it holds, is one that a build or an install makes again. */
export type CacheTest = (folder: RawPath, items: readonly Pick<Dirent, 'name'>[]) => boolean;

export function cacheTest({ cleanup }: Config): CacheTest {
  const configured = ignore({ ignorecase: false, allowRelativePaths: true }).add(cleanup.caches.map(toRaw));
  return (folder, items) =>
    WELL_KNOWN_CACHES.has(nameOf(folder)) ||
    items.some(({ name }) => name === 'CACHEDIR.TAG') ||
    (cleanup.caches.length > 0 && configured.ignores(`${folder}/`));
}
