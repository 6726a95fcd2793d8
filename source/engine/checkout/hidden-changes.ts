import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { readConfig } from '../../git/config.ts';
import { attributeValues, checkedOutDigest, filterDrivers } from '../../git/conversion.ts';
import type { Git } from '../../git/git.ts';
import { editIndex, type IndexEntry, MODE, readIndex } from '../../git/index-file.ts';
import { readStatus } from '../../git/status.ts';
import type { Entry } from '../../model/entry.ts';
import { readCheckoutNotes } from '../../store/checkout-notes.ts';
import { withScratch } from '../../store/scratch.ts';
import { exists, lstat } from '../../system/files.ts';
import { onDisk, type RawPath } from '../../system/raw-path.ts';
import type { Context } from '../core/context.ts';
import { replacedSinceCheckout } from '../snapshots/baseline.ts';
import { isAsCheckedOut } from '../snapshots/untouched.ts';
import { withCopyOfIndex } from './changes.ts';

/** Tracked files that have changed although `git status` does not list them among `visible`. */
export function hiddenChanges(
  context: Context,
  entry: Entry,
  visible: ReadonlySet<RawPath>,
): Promise<RawPath[]> {
  return withScratch(context.layout, async (scratch) => {
    const git = await withCopyOfIndex(context, entry, scratch);
    const index = (await readIndex(git)).filter(
      ({ path, mode }) => !visible.has(path) && mode !== MODE.submodule,
    );
    const hidden = [
      ...(await behindFlags(git, entry, index)),
      ...(await behindFilters(context, git, entry, index)),
    ];
    return [...new Set(hidden)];
  });
}

async function behindFlags(git: Git, entry: Entry, index: readonly IndexEntry[]): Promise<RawPath[]> {
  const flagged = index.filter((item) =>
    item.skipWorktree ? exists(onDisk(entry.path, item.path)) : item.assumeUnchanged,
  );
  if (flagged.length === 0) return [];
  await editIndex(git, { set: flagged });
  const changed = new Set((await readStatus(git, { intoSubmodules: false })).unstaged);
  return flagged.map(({ path }) => path).filter((path) => changed.has(path));
}

/** A clean filter may strip content, such as a notebook's results, before git ever sees it. */
async function behindFilters(context: Context, git: Git, entry: Entry, index: readonly IndexEntry[]) {
  if (filterDrivers(await readConfig(git)).size === 0) return [];
  const filtered = await attributeValues(
    git,
    'filter',
    index.map(({ path }) => path),
  );
  // LFS keeps every byte, and its files are too big to read for nothing.
  const candidates = index.filter(({ path }) => (filtered.get(path) ?? 'lfs') !== 'lfs');
  if (candidates.length === 0) return [];
  const at = entry.snapshotRef ? 0 : (readCheckoutNotes(context.layout, entry.id).baseline?.at ?? 0);
  const replaced = await replacedSinceCheckout(context, git, entry);
  const stripped: RawPath[] = [];
  for (const { path, id } of candidates) {
    const stats = lstat(onDisk(entry.path, path));
    if (!stats?.isFile() || (replaced && isAsCheckedOut({ at, replaced }, path, stats))) continue;
    const hash = createHash('sha256');
    for await (const chunk of fs.createReadStream(onDisk(entry.path, path))) hash.update(chunk);
    if (hash.digest('hex') !== (await checkedOutDigest(git, id, path))) stripped.push(path);
  }
  return stripped;
}
