import type { Layout } from '../../store/layout.ts';
import { type Manifest, writeManifest } from '../../store/manifest.ts';
import { lstat } from '../../system/files.ts';
import { onDisk } from '../../system/raw-path.ts';
import { walk } from '../../system/trees.ts';

/**
 * A process that sits in the folder follows it aside, and may write after its files have been read: for days,
 * if the removal crashes. What it wrote is added to the kept files.
 */
export async function keepLateWrites(layout: Layout, manifest: Manifest, folder: string): Promise<Manifest> {
  const { readAt = Number.POSITIVE_INFINITY } = manifest;
  const settled = new Set(['.git', ...manifest.dropped, ...manifest.kept.map(({ path }) => path)]);
  const late: Manifest['kept'] = [];
  await walk(folder, (path, item) => {
    if (settled.has(path)) return false;
    const stats = item.isDirectory() ? undefined : lstat(onDisk(folder, path));
    if (stats && stats.ctimeMs >= readAt) late.push({ path, size: stats.size });
    return true;
  });
  if (late.length === 0) return manifest;
  const paths = new Set(late.map(({ path }) => path));
  const amended = {
    ...manifest,
    kept: [...manifest.kept, ...late],
    modes: manifest.modes.filter(([path]) => !paths.has(path)),
  };
  writeManifest(layout, amended);
  return amended;
}
