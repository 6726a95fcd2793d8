import fs, { type Stats } from 'node:fs';
import { join } from 'node:path';
import { linkedGitDir } from '../../../git/admin-folder.ts';
import type { Git } from '../../../git/git.ts';
import { MODE, readTree, type TreeItem, withScratchIndex } from '../../../git/index-file.ts';
import { listTree, rawBlobId } from '../../../git/objects.ts';
import { readStatus } from '../../../git/status.ts';
import type { Entry } from '../../../model/entry.ts';
import { hasCode } from '../../../model/errors.ts';
import { type Provisioned, readCheckoutNotes } from '../../../store/checkout-notes.ts';
import { withScratch } from '../../../store/scratch.ts';
import { discard } from '../../../store/trash.ts';
import { isWithin, lstat } from '../../../system/files.ts';
import { pace } from '../../../system/pace.ts';
import { childOf, foldersOf, fromRaw, nameOf, onDisk, type RawPath } from '../../../system/raw-path.ts';
import { readFolder, walk } from '../../../system/trees.ts';
import { cacheTest } from '../../checkout/caches.ts';
import { deleteIfEmpty } from '../../checkout/rescue.ts';
import { gitIn, gitOf } from '../../core/checkout.ts';
import type { Context } from '../../core/context.ts';
import { DRAFT } from '../../setup/copy-in.ts';
import { hasChanged } from '../../setup/provision.ts';
import { replacedSinceCheckout } from '../../snapshots/baseline.ts';

/**
 * Deletes the files that are still as git or provisioning wrote them, and the caches that a removal would drop.
 * File by file, so that whatever is written this instant stays.
 */
export async function deleteWhatCreateWrote(context: Context, entry: Entry): Promise<void> {
  const root = entry.path;
  if (!lstat(root)?.isDirectory()) return;
  const { baseline, provisioned } = readCheckoutNotes(context.layout, entry.id);
  const copies = new Map(provisioned.filter(({ bySetup }) => !bySetup).map((file) => [file.path, file]));
  const items = await checkedOut(gitOf(context, entry), entry, entry.baseCommit);
  const tracked = new Map(items.map((item) => [item.path, item]));
  const git = gitIn(context, entry).withoutHooks();
  const replaced = await replacedSinceCheckout(context, git, entry);
  const edited = replaced && (await editedSinceBase(context, git, entry));

  const isOurs = async (path: RawPath, stats: Stats): Promise<boolean> => {
    const [item, copy] = [tracked.get(path), copies.get(path)];
    if (nameOf(path) === '.git') return isLinkToAdminDir(entry, path.slice(0, -'.git'.length));
    if (copy) return isAsCopied(entry, copy, stats);
    if (!item) return path.endsWith(DRAFT) && copies.has(path.slice(0, -DRAFT.length));
    if (modeOf(stats) !== item.mode) return false;
    if ((await rawBlobId(onDisk(root, path), stats, item.id)) === item.id) return true;
    // Git may have converted it. Times miss an edit in the checkout's own second, and a filter may hide one.
    const seemsUntouched = baseline && stats.ctimeMs < baseline.at && replaced?.has(path) === false;
    return Boolean(seemsUntouched) && edited?.has(path) === false;
  };

  const occupied = foldersOf(tracked.keys());
  const isCache = cacheTest(context.config);
  const clear = async (folder: RawPath): Promise<void> => {
    const inside = readFolder(root, folder);
    if (!occupied.has(folder) && isCache(folder, inside) && !(await holdsWork(root, folder, copies)))
      return discard(context.layout, join(root, fromRaw(folder)));
    for (const item of inside) {
      await pace();
      const path = childOf(folder, item.name);
      await unlessForbidden(async () => {
        if (item.isDirectory()) return item.name === '.git' ? undefined : clear(path);
        const stats = lstat(onDisk(root, path));
        if (stats && (await isOurs(path, stats)) && lstat(onDisk(root, path))?.ctimeMs === stats.ctimeMs)
          fs.unlinkSync(onDisk(root, path));
      });
    }
    if (folder) deleteIfEmpty(onDisk(root, folder));
  };
  await unlessForbidden(() => clear(''));
}

/** The items of `commit`, and those of the submodules that were opened. */
async function checkedOut(git: Git, entry: Entry, commit: string, folder: RawPath = ''): Promise<TreeItem[]> {
  const items = (await listTree(git, commit)).map((item) => ({ ...item, path: childOf(folder, item.path) }));
  const inner: TreeItem[][] = [];
  for (const { path, id } of items.filter(({ mode }) => mode === MODE.submodule)) {
    const gitDir = linkedGitDir(join(entry.path, fromRaw(path)));
    if (gitDir && isWithin(entry.adminDir, gitDir))
      inner.push(await checkedOut(git.at(gitDir, gitDir), entry, id, path).catch(() => []));
  }
  return items.concat(inner.flat());
}

/** By content, after conversion. Undefined if a filter fails. */
function editedSinceBase({ layout }: Context, real: Git, { baseCommit }: Entry) {
  return withScratch(layout, async (scratch) => {
    const git = withScratchIndex(real, scratch);
    await readTree(git, baseCommit);
    return new Set((await readStatus(git, { intoSubmodules: false, trackedOnly: true })).unstaged);
  }).catch(() => undefined);
}

function isLinkToAdminDir({ path, adminDir }: Entry, folder: RawPath): boolean {
  return isWithin(adminDir, linkedGitDir(join(path, fromRaw(folder))) ?? '/');
}

function isAsCopied({ path: root, sourceRoot }: Entry, file: Provisioned, stats: Stats): boolean {
  if (file.mode !== 0) return !hasChanged(root, file);
  // The copying had not ended, so nothing is on record. A copy has its original's time.
  const original = lstat(onDisk(sourceRoot, file.path));
  if (stats.isSymbolicLink()) return original?.isSymbolicLink() ?? false;
  return stats.size === original?.size && Math.abs(stats.mtimeMs - original.mtimeMs) < 2;
}

function modeOf(stats: Stats): string | undefined {
  if (stats.isSymbolicLink()) return MODE.link;
  return stats.isFile() ? (stats.mode & 0o100 ? MODE.executable : MODE.file) : undefined;
}

/** As in a snapshot, a cache is not dropped with a repository or an edited copy in it. */
async function holdsWork(root: string, cache: RawPath, copies: ReadonlyMap<RawPath, Provisioned>) {
  let found = false;
  const look = (path: RawPath) => {
    const copy = copies.get(path);
    found ||= nameOf(path) === '.git' || (copy !== undefined && copy.mode !== 0 && hasChanged(root, copy));
    return !found;
  };
  await walk(root, look, cache);
  return found;
}

/** What cannot be read or deleted is kept. */
async function unlessForbidden(work: () => Promise<void>): Promise<void> {
  await work().catch((error) => {
    if (!hasCode(error, 'EACCES', 'EPERM', 'ENOENT')) throw error;
  });
}
