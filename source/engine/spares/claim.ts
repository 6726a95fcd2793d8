import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { writeGitFile } from '../../git/admin-folder.ts';
import { mayHaveHook } from '../../git/checkout-hooks.ts';
import { inParallelIfSafe, isAttributes } from '../../git/conversion.ts';
import { diffTrees } from '../../git/objects.ts';
import type { Repository } from '../../git/repository.ts';
import { checkOutHead, noteCheckout } from '../../git/worktrees.ts';
import type { Entry } from '../../model/entry.ts';
import { hasCode } from '../../model/errors.ts';
import { readSpareFacts, readySpare, type SpareFacts, spareIn } from '../../store/spares.ts';
import { discard } from '../../store/trash.ts';
import { changedSince } from '../../system/changed-since.ts';
import { exists, makePrivateFolder } from '../../system/files.ts';
import { moveTree } from '../../system/trees.ts';
import { gitIn } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { checkoutSettings, whyNoSpare } from './settings.ts';

export type Spare = SpareFacts & { folder: string };

/** Takes the repository's spare, if it can become just what a cold checkout of `commit` would be. Never fails. */
export async function claimSpare(
  context: Context,
  repository: Repository,
  commit: string,
): Promise<Spare | undefined> {
  const { layout } = context;
  const ready = readySpare(layout, repository.fingerprint);
  if (!exists(ready)) return undefined;
  const folder = layout.scratch(`${process.pid}-${randomUUID()}`);
  try {
    makePrivateFolder(layout.scratch());
    // Of several creates at once, one wins this rename.
    fs.renameSync(ready, folder);
    const facts = readSpareFacts(folder);
    if (facts && (await isFit(context, repository, { ...facts, folder }, commit)))
      return { ...facts, folder };
  } catch {
    // A cold checkout always does.
  }
  discard(layout, folder);
  return undefined;
}

async function isFit(
  context: Context,
  repository: Repository,
  spare: Spare,
  commit: string,
): Promise<boolean> {
  if (whyNoSpare(repository) || spare.settings !== checkoutSettings(context.host, repository)) return false;
  if (spare.filledAt === undefined) return false;
  const look = { skipping: [], scratch: spare.folder, withFolders: true };
  const [changes, touched] = await Promise.all([
    diffTrees(context.git.at(repository.commonDir), spare.commit, commit),
    changedSince(spareIn(spare.folder).files, spare.filledAt, look),
  ]);
  return touched.isComplete && touched.paths.length === 0 && !changes.some(({ path }) => isAttributes(path));
}

/** Puts the spare in the place of an empty, registered worktree, and brings it to `commit`. False if it is not empty. */
export async function moveSpareIn(
  context: Context,
  repository: Repository,
  spare: Spare,
  entry: Entry,
  commit: string,
) {
  const { files, index } = spareIn(spare.folder);
  writeGitFile(files, entry.adminDir);
  fs.unlinkSync(join(entry.path, '.git'));
  try {
    fs.renameSync(files, entry.path);
  } catch (error) {
    writeGitFile(entry.path, entry.adminDir);
    if (hasCode(error, 'ENOTEMPTY', 'EEXIST', 'EXDEV')) return false;
    throw error;
  }
  await moveTree(index, join(entry.adminDir, 'index'));
  const isComplete =
    spare.commit === commit &&
    !spare.partial &&
    !mayHaveHook(repository.hooksDir, repository.config, 'post-index-change');
  await (isComplete
    ? noteCheckout(gitIn(context, entry))
    : checkOutHead(inParallelIfSafe(gitIn(context, entry), repository.config), context.signal));
  return true;
}
