import fs from 'node:fs';
import { join } from 'node:path';
import { writeGitFile } from '../../git/admin-folder.ts';
import { readConfig } from '../../git/config.ts';
import { inParallelIfSafe, isAttributes, lineEndingSettings } from '../../git/conversion.ts';
import type { Git } from '../../git/git.ts';
import {
  checkOutFiles,
  MODE,
  readTree,
  type TreeItem,
  trustingTimes,
  withScratchIndex,
} from '../../git/index-file.ts';
import { diffTrees, listTree, type TreeChange, writeBlobsTo } from '../../git/objects.ts';
import type { Entry } from '../../model/entry.ts';
import { type Manifest, storeOf } from '../../store/manifest.ts';
import { withScratch } from '../../store/scratch.ts';
import { flush } from '../../system/files.ts';
import { onDisk, parentOf, withinAny } from '../../system/raw-path.ts';
import { gitIn, gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { recordBaseline } from './baseline.ts';
import { restoreLfsObjects } from './lfs.ts';
import { usualMode } from './modes.ts';

/** Writes all that the snapshot commit carries into a new `folder`, and the index if a tree describes it. */
export async function unpack(
  context: Context,
  entry: Entry,
  manifest: Manifest,
  folder: string,
): Promise<void> {
  fs.mkdirSync(folder);
  writeGitFile(folder, entry.adminDir);
  const [config, tree] = await Promise.all([
    readConfig(gitIn(context, entry, folder)),
    treeToCheckOut(gitOf(context, entry), manifest),
  ]);
  return withSnapshotIndex(context, entry, manifest, { folder, tree }, async (git, items, indexFile) => {
    await restoreLfsObjects(context.layout, entry, config);
    const asBefore = JSON.stringify(lineEndingSettings(config)) === JSON.stringify(manifest.conversion);
    const { untouched, verbatim } = byMethod(manifest, items);
    await checkOutFiles(inParallelIfSafe(git, config), untouched, context.signal);
    const written = { folder, indexFile, commit: manifest.commit, config };
    await recordBaseline(context, entry, asBefore ? written : undefined);
    await writeVerbatim(git, folder, manifest, verbatim);
    const { indexTree } = manifest;
    if (!indexTree) return;
    if (tree !== indexTree) await trustingTimes(indexFile, () => readTree(git, indexTree));
    // The store gets it too, to put back after a setup script.
    for (const to of [storeOf(context.layout, entry.id).admin, entry.adminDir])
      fs.copyFileSync(indexFile, join(to, 'index'));
    flush(join(entry.adminDir, 'index'));
  });
}

/** Writes some of the commit's files, where nothing is in their way. */
export async function writeItems(git: Git, root: string, manifest: Manifest, items: readonly TreeItem[]) {
  const { untouched, verbatim } = byMethod(manifest, items);
  await checkOutFiles(git, untouched);
  await writeVerbatim(git, root, manifest, verbatim);
}

/** The files that come back from the snapshot commit. */
export async function carriedItems(git: Git, manifest: Manifest): Promise<TreeItem[]> {
  const isElsewhere = withinAny([...manifest.absent, ...manifest.kept.map(({ path }) => path)]);
  const items = await listTree(git, manifest.commit);
  return items.filter(({ path, mode }) => mode !== MODE.submodule && !isElsewhere(path));
}

/** The index's own tree saves reading a second one, if it has all that git must write, and the same attributes. */
async function treeToCheckOut(git: Git, { commit, indexTree, verbatim }: Manifest): Promise<string> {
  if (!indexTree) return commit;
  const written = new Set(verbatim);
  const needsNoCheckout = ({ path, change }: TreeChange) =>
    !isAttributes(path) && (change === 'D' || written.has(path));
  return (await diffTrees(git, indexTree, commit)).every(needsNoCheckout) ? indexTree : commit;
}

export function withSnapshotIndex<Result>(
  context: Context,
  entry: Entry,
  manifest: Manifest,
  { folder, tree }: { folder: string; tree: string },
  work: (git: Git, carried: TreeItem[], indexFile: string) => Promise<Result>,
): Promise<Result> {
  return withScratch(context.layout, async (scratch) => {
    const settings = { ...manifest.conversion, 'core.symlinks': 'true' };
    const git = withScratchIndex(gitIn(context, entry, folder).withoutHooks().withConfig(settings), scratch);
    const [items] = await Promise.all([carriedItems(git, manifest), readTree(git, tree)]);
    return work(git, items, join(scratch, 'index'));
  });
}

function byMethod(manifest: Manifest, items: readonly TreeItem[]) {
  const listed = new Set(manifest.verbatim);
  return {
    untouched: items.filter(({ path }) => !listed.has(path)).map(({ path }) => path),
    verbatim: items.filter(({ path }) => listed.has(path)),
  };
}

async function writeVerbatim(
  git: Git,
  root: string,
  manifest: Manifest,
  items: readonly TreeItem[],
): Promise<void> {
  for (const folder of new Set([...manifest.folders, ...items.map(({ path }) => parentOf(path))])) {
    fs.mkdirSync(onDisk(root, folder), { recursive: true });
  }
  await writeBlobsTo(
    git,
    items.map(({ id, path, mode }) => ({ id, to: onDisk(root, path), mode: usualMode(mode, 0) })),
  );
}
