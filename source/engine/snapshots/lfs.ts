import fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { GitConfig } from '../../git/config.ts';
import type { Git } from '../../git/git.ts';
import { unsharedLfsObjects } from '../../git/objects.ts';
import type { Entry } from '../../model/entry.ts';
import { pinRefsFor } from '../../model/names.ts';
import type { Layout } from '../../store/layout.ts';
import { storeOf } from '../../store/manifest.ts';
import { exists, listFolder } from '../../system/files.ts';
import { copyWhole } from '../../system/trees.ts';

// `git lfs prune` does not look at our refs, and would delete the content of unpushed and staged versions.

export async function saveLfsObjects(
  layout: Layout,
  git: Git,
  entry: Entry,
  config: GitConfig,
): Promise<void> {
  const objects = objectsFolder(entry, config);
  if (!exists(objects)) return;
  const { lfs } = storeOf(layout, entry.id);
  for (const id of await unsharedLfsObjects(git, `${pinRefsFor(entry.id)}commit`, entry.branch)) {
    if (exists(pathIn(objects, id))) await linkOrCopy(pathIn(objects, id), join(lfs, id));
  }
}

export async function restoreLfsObjects(layout: Layout, entry: Entry, config: GitConfig): Promise<void> {
  const { lfs } = storeOf(layout, entry.id);
  for (const id of listFolder(lfs)) await linkOrCopy(join(lfs, id), pathIn(objectsFolder(entry, config), id));
}

const objectsFolder = ({ commonDir }: Entry, config: GitConfig) =>
  resolve(commonDir, config.get('lfs.storage') ?? 'lfs', 'objects');

const pathIn = (objects: string, id: string) => join(objects, id.slice(0, 2), id.slice(2, 4), id);

/** An object never changes, so a hard link is as good as a copy. */
async function linkOrCopy(from: string, to: string): Promise<void> {
  if (exists(to)) return;
  fs.mkdirSync(dirname(to), { recursive: true });
  try {
    fs.linkSync(from, to);
  } catch {
    await copyWhole(from, to);
  }
}
