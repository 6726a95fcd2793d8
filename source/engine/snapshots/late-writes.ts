import type { Layout } from '../../store/layout.ts';
import { type Manifest, writeManifest } from '../../store/manifest.ts';
import { withScratch } from '../../store/scratch.ts';
import { changedSince } from '../../system/changed-since.ts';
import { lstat } from '../../system/files.ts';
import { onDisk, parentOf, type RawPath, withinAny } from '../../system/raw-path.ts';

/**
 * A process that sits in the folder follows it aside, and may write after its files have been read: for days,
 * if the removal crashes. What it wrote is added to the kept files.
 */
export async function keepLateWrites(layout: Layout, manifest: Manifest, folder: string): Promise<Manifest> {
  const { readAt } = manifest;
  if (readAt === undefined || !lstat(folder)) return manifest;
  const accountedFor = ['.git', ...manifest.dropped, ...manifest.kept.map(({ path }) => path)];
  const late = await findLateFiles(layout, folder, readAt, accountedFor);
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

async function findLateFiles(
  layout: Layout,
  folder: string,
  readAt: number,
  accountedFor: readonly RawPath[],
) {
  const isAccountedFor = withinAny(accountedFor);
  const statsOf = (path: RawPath) => (isAccountedFor(path) ? undefined : lstat(onDisk(folder, path)));
  const since = (time: number) =>
    withScratch(layout, async (scratch) => {
      const { paths } = await changedSince(folder, time, {
        skipping: accountedFor,
        scratch,
        withFolders: true,
      });
      return paths.filter(Boolean);
    });
  const isRecent = (path: RawPath) => (statsOf(path)?.ctimeMs ?? 0) >= readAt;
  const recent = await since(readAt);
  // A folder that is moved in changes its own and its parent's times, but not those of its files.
  const movedIn = recent.filter(
    (path) =>
      isRecent(path) && statsOf(path)?.isDirectory() && (statsOf(parentOf(path))?.mtimeMs ?? 0) >= readAt,
  );
  const inside = movedIn.length > 0 ? (await since(1)).filter(withinAny(movedIn)) : [];
  return [...new Set([...recent.filter(isRecent), ...inside])].flatMap((path) => {
    const stats = statsOf(path);
    return stats && !stats.isDirectory() ? { path, size: stats.size } : [];
  });
}
