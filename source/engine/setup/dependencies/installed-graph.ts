import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin, readText } from '../../../system/files.ts';

type Manifest = {
  name?: string;
  version?: string;
  bundleDependencies?: unknown;
  bundledDependencies?: unknown;
} & Partial<Record<'dependencies' | 'devDependencies' | 'optionalDependencies', Record<string, string>>>;

/**
 * Follows the members' dependencies as Node would, whatever the layout, and names one that is missing.
 * With `isLocked` it follows theirs too, and also names one that is there in another version.
 */
export function firstAmiss(
  project: string,
  members: readonly string[],
  isLocked?: (name: string, version: string) => boolean,
): string | undefined {
  const root = fs.realpathSync(project);
  const own = new Set(members.map((member) => join(root, member)));
  const reached = new Set(own);
  for (const folder of reached) {
    const manifest = readJson<Manifest>(join(folder, 'package.json')) ?? {};
    const { name = '', version = '' } = manifest;
    if (!own.has(folder) && !isLocked?.(name, version)) return name;
    for (const needed of needsOf(manifest, own.has(folder))) {
      const found = locate(root, folder, needed);
      if (!found) return needed;
      if (isLocked && isWithin(root, found) && found.includes('/node_modules/')) reached.add(found);
    }
  }
  return undefined;
}

function needsOf(manifest: Manifest, isMember: boolean): string[] {
  const bundled = manifest.bundleDependencies ?? manifest.bundledDependencies;
  const isInside = (name: string) => bundled === true || (Array.isArray(bundled) && bundled.includes(name));
  return Object.keys({ ...manifest.dependencies, ...(isMember && manifest.devDependencies) }).filter(
    (name) => manifest.optionalDependencies?.[name] === undefined && !isInside(name),
  );
}

function locate(root: string, from: string, name: string): string | undefined {
  for (let folder = from; isWithin(root, folder); folder = dirname(folder)) {
    const place = join(folder, 'node_modules', name);
    if (fs.existsSync(join(place, 'package.json'))) return fs.realpathSync.native(place);
    if (folder === root) break;
  }
  return undefined;
}

/** Nothing, for a file that is absent or cut short. */
export function readJson<Shape>(file: string): Shape | undefined {
  try {
    return JSON.parse(readText(file) ?? '') ?? undefined;
  } catch {
    return undefined;
  }
}
