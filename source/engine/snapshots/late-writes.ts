import type { Layout } from '../../store/layout.ts';
import { type Manifest, writeManifest } from '../../store/manifest.ts';
import { withScratch } from '../../store/scratch.ts';
import { changedSince } from '../../system/changed-since.ts';
import { lstat } from '../../system/files.ts';
import { onDisk, withinAny } from '../../system/raw-path.ts';

/**
 * A process that sits in the folder follows it aside, and may write after its files have been read: for days,
 * if the removal crashes. What it wrote is added to the kept files.
 */
export async function keepLateWrites(layout: Layout, manifest: Manifest, folder: string): Promise<Manifest> {
  const { readAt } = manifest;
  if (readAt === undefined || !lstat(folder)) return manifest;
  const settled = ['.git', ...manifest.dropped, ...manifest.kept.map(({ path }) => path)];
  const isSettled = withinAny(settled);
  const recent = await withScratch(layout, (scratch) =>
    changedSince(folder, readAt, { skipping: settled, scratch }),
  );
  const late = recent.paths.flatMap((path) => {
    const stats = isSettled(path) ? undefined : lstat(onDisk(folder, path));
    return stats && stats.ctimeMs >= readAt ? { path, size: stats.size } : [];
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
