import { join } from 'node:path';
import { revealEditsDuringCheckout } from '../../git/checkout-edits.ts';
import type { GitConfig } from '../../git/config.ts';
import { conversionDigest } from '../../git/conversion.ts';
import type { Git } from '../../git/git.ts';
import { literally } from '../../git/index-file.ts';
import { unlikeIndexDetails } from '../../git/status.ts';
import type { Entry } from '../../model/entry.ts';
import { keepCheckoutIndex, writeCheckoutNotes } from '../../store/checkout-notes.ts';
import { exists, lstat } from '../../system/files.ts';
import type { RawPath } from '../../system/raw-path.ts';
import { gitIn, nextFileTime } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';

// A file is as git wrote it if it is the very file that git's index then described, and has not changed since.
// The live index cannot say: git brings it up to date with whatever looks the same after conversion.

type Checkout = { folder: string; indexFile: string; commit: string; config: GitConfig };

/** For a checkout that git has just written. Without `checkout`, a snapshot will read every file. */
export async function recordBaseline(context: Context, entry: Entry, checkout?: Checkout) {
  const { layout, host } = context;
  // With core.ignoreStat, git marks every entry as one never to compare.
  if (!checkout || checkout.config.isTrue('core.ignorestat') || !exists(checkout.indexFile))
    return writeCheckoutNotes(layout, entry.id, { provisioned: [] });
  const { folder, indexFile, commit, config } = checkout;
  // Change times show what is edited after this moment, and the index what was edited before it.
  const at = await nextFileTime(folder);
  if (folder === entry.path) {
    const git = gitIn(context, entry).withEnv({ GIT_INDEX_FILE: indexFile });
    const openSince = lstat(join(entry.adminDir, 'commondir'))?.mtimeMs;
    await revealEditsDuringCheckout(git, { ...checkout, openSince });
  }
  keepCheckoutIndex(layout, entry.id, indexFile);
  const conversion = conversionDigest(host, { config, commonDir: entry.commonDir, root: folder });
  const baseline = { at, commit, conversion };
  writeCheckoutNotes(layout, entry.id, { baseline, provisioned: [] });
}

/** The checked-out files that are gone, or have another inode, size or time. Undefined if that cannot be told. */
export async function replacedSinceCheckout(
  { layout }: Context,
  git: Git,
  entry: Entry,
): Promise<Set<RawPath> | undefined> {
  const indexFile = layout.indexes(entry.id);
  if (!exists(indexFile)) return undefined;
  // These make git compare a file that a sparse checkout had left out, if it is there now.
  const sparse = { 'core.sparseCheckout': 'true', 'sparse.expectFilesOutsideOfPatterns': 'false' };
  const asCheckedOut = literally(git).withEnv({ GIT_INDEX_FILE: indexFile }).withConfig(sparse);
  return unlikeIndexDetails(asCheckedOut).then(
    (paths) => new Set(paths),
    () => undefined,
  );
}
