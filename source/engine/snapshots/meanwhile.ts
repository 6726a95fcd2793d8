import fs from 'node:fs';
import { join } from 'node:path';
import { operationUnderWay, writeGitFile } from '../../git/admin-folder.ts';
import type { Git } from '../../git/git.ts';
import { MODE, readIndex, type TreeItem } from '../../git/index-file.ts';
import { diffTrees, rawBlobId, writeBlobsTo } from '../../git/objects.ts';
import { readHead } from '../../git/refs.ts';
import { unlikeIndexDetails } from '../../git/status.ts';
import type { Entry } from '../../model/entry.ts';
import { someOf } from '../../model/text.ts';
import type { RestoreIntent } from '../../store/journal.ts';
import { type Manifest, storeOf } from '../../store/manifest.ts';
import { withScratch } from '../../store/scratch.ts';
import { exists, lstat } from '../../system/files.ts';
import { pace } from '../../system/pace.ts';
import { foldersOf, fromRaw, onDisk, parentOf, type RawPath } from '../../system/raw-path.ts';
import { copyWhole, makeFolderWritable } from '../../system/trees.ts';
import type { Rescue } from '../checkout/rescue.ts';
import { gitIn } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { headBranchAfter } from './git-state.ts';
import { puttingBack } from './put-back.ts';
import { withSnapshotIndex, writeItems } from './unpack.ts';

// What a setup script writes cannot be told from what a person writes while it runs, so all of it is work.
// It stays, unless it took the place of saved work: then that comes back, and the other version is rescued.

/** Ends the name of a folder in `rescued` that holds such other versions. */
export const MEANWHILE = '.meanwhile';

type Since = { since: number; rescue: Rescue };

/** Puts back the saved work that git holds. Returns the files that are now as they were saved. Repeatable. */
export async function putBackAfterSetup(
  context: Context,
  intent: RestoreIntent,
  manifest: Manifest,
  options: Since,
): Promise<TreeItem[]> {
  const { entry } = intent;
  const git = gitIn(context, entry).withoutHooks();
  const saved = storeOf(context.layout, entry.id).admin;
  if (!exists(join(entry.path, '.git'))) writeGitFile(entry.path, entry.adminDir);
  const hasMovedOn = await headHasMoved(git, intent, manifest, saved);
  if (hasMovedOn)
    context.notify('info', `HEAD has moved in "${entry.name}" meanwhile, and stays where it is.`);
  else await putBackIndex(context, git, entry, options);
  if (exists(join(saved, 'modules')))
    await puttingBack({ ...options, saved, live: entry.adminDir, method: 'copy' })('modules');
  return putBackFiles(context, entry, manifest, { ...options, hasMovedOn });
}

async function headHasMoved(git: Git, intent: RestoreIntent, manifest: Manifest, saved: string) {
  const { head, branch } = await readHead(git);
  return (
    head !== manifest.head ||
    (branch !== undefined && branch !== headBranchAfter(intent, manifest)) ||
    operationUnderWay(intent.entry.adminDir) !== operationUnderWay(saved)
  );
}

async function putBackIndex({ layout }: Context, git: Git, entry: Entry, { since, rescue }: Since) {
  const [saved, live] = [join(storeOf(layout, entry.id).admin, 'index'), join(entry.adminDir, 'index')];
  if (!exists(saved) || (lstat(live)?.ctimeMs ?? since) < since) return;
  const [before, now, unlikeFile] = await Promise.all([
    readIndex(git.withEnv({ GIT_INDEX_FILE: saved })),
    readIndex(git),
    unlikeIndexDetails(git).then((paths) => new Set(paths)),
  ]);
  const known = new Set(before.map(({ id }) => id));
  const onlyStaged = now.filter(
    ({ id, path, mode, stage }) =>
      !known.has(id) && unlikeFile.has(path) && mode !== MODE.submodule && !stage,
  );
  if (onlyStaged.length > 0) {
    await withScratch(layout, async (scratch) => {
      const folder = join(scratch, 'staged');
      for (const { path } of onlyStaged) fs.mkdirSync(onDisk(folder, parentOf(path)), { recursive: true });
      await writeBlobsTo(
        git,
        onlyStaged.map(({ id, path }) => ({ id, to: onDisk(folder, path), mode: 0o600 })),
      );
      await rescue(scratch, 'staged');
    });
  }
  await copyWhole(saved, live);
}

function putBackFiles(
  context: Context,
  entry: Entry,
  manifest: Manifest,
  { since, rescue, hasMovedOn }: Since & { hasMovedOn: boolean },
): Promise<TreeItem[]> {
  const root = entry.path;
  const source = { folder: root, tree: manifest.commit };
  return withSnapshotIndex(context, entry, manifest, source, async (git, items) => {
    const { head, commit } = manifest;
    const uncommitted = new Set((head ? await diffTrees(git, head, commit) : items).map(({ path }) => path));
    const changed = await changedAmong(root, items, since);
    const displaced = changed.filter(({ path }) => uncommitted.has(path));
    if (hasMovedOn && displaced.length > 0) {
      // The saved versions belong to the commit that HEAD has left.
      await withScratch(context.layout, async (scratch) => {
        const folder = join(scratch, 'saved');
        fs.mkdirSync(folder);
        await writeItems(git.at(entry.adminDir, folder), folder, { ...manifest, folders: [] }, displaced);
        await rescue(scratch, 'saved');
      });
    } else if (!hasMovedOn) {
      const needed = [...displaced, ...manifest.kept].map(({ path }) => path);
      await makeRoom(root, [...needed, ...manifest.folders.map((path) => `${path}/`)], rescue);
      for (const { path } of displaced) if (exists(onDisk(root, path))) await rescue(root, path);
      await writeItems(git, root, manifest, displaced);
    }
    const left = new Set(changed.filter(({ path }) => hasMovedOn || !uncommitted.has(path)));
    const named = someOf([...left].map(({ path }) => fromRaw(path)));
    if (left.size > 0 && !hasMovedOn)
      context.notify('info', `Changed since the setup script began, and left so: ${named}.`);
    return items.filter((item) => !left.has(item));
  });
}

async function changedAmong(root: string, items: readonly TreeItem[], since: number): Promise<TreeItem[]> {
  // Behind a link lie someone else's files.
  const isFolder = (path: RawPath) => lstat(onDisk(root, path))?.isDirectory();
  const whole = new Set<RawPath>();
  for (const folder of [...foldersOf(items.map(({ path }) => path))].sort())
    if (folder === '' || (whole.has(parentOf(folder)) && isFolder(folder))) whole.add(folder);
  const changed: TreeItem[] = [];
  for (const item of items) {
    await pace();
    const file = onDisk(root, item.path);
    const stats = whole.has(parentOf(item.path)) ? lstat(file) : undefined;
    if (stats && stats.ctimeMs < since) continue;
    const isAsSaved =
      stats?.isFile() &&
      item.mode === (stats.mode & 0o100 ? MODE.executable : MODE.file) &&
      (await rawBlobId(file, stats, item.id)) === item.id;
    if (!isAsSaved) changed.push(item);
  }
  return changed;
}

/** Rescues what stands where saved work needs a folder. */
async function makeRoom(root: string, paths: readonly RawPath[], rescue: Rescue): Promise<void> {
  for (const folder of [...foldersOf(paths)].sort()) {
    if (lstat(onDisk(root, folder))?.isDirectory() === false) await rescue(root, folder);
    makeFolderWritable(onDisk(root, folder));
  }
}
