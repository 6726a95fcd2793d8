import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { readSighting, type Sighting, writeSighting } from '../../../store/dependencies.ts';
import { withScratch } from '../../../store/scratch.ts';
import { digestOf } from '../../../store/trust.ts';
import { changedSince } from '../../../system/changed-since.ts';
import { isFileManagersOwn } from '../../../system/files.ts';
import { nameOf } from '../../../system/raw-path.ts';
import { nextFileTime } from '../../core/checkout.ts';
import type { Context } from '../../core/context.ts';
import { askManager } from './managers.ts';
import { isOwnFolder, isVirtualenv, itemsOf, keyFilesIn, keyOf, type Plan, toolCachesOf } from './plan.ts';

/** An installer writes its lockfile this soon after its last package. */
const LOCKFILE_LAG_MS = 2000;

/** The source checkout's folders as they are now, if they are a finished install of its key files; else why not. */
export async function inspectSource(context: Context, plan: Plan, fingerprint: string) {
  const { sourceRoot, keyFiles } = plan;
  const at = await withScratch(context.layout, nextFileTime);
  const listed = copyableAmong(sourceRoot, plan.folders);
  const verdicts = listed.map((folder) => ({ folder, ...askManager(sourceRoot, folder, keyFiles) }));
  const flawed = verdicts.find(({ flaw }) => flaw);
  if (flawed) return { flaw: `${flawed.folder} ${flawed.flaw}` };
  const vouched = verdicts.flatMap(({ folder, alsoIn, isPartial }) =>
    alsoIn && !isPartial ? [folder, ...alsoIn] : [],
  );
  const further = verdicts.flatMap(({ alsoIn = [] }) => alsoIn);
  const folders = copyableAmong(sourceRoot, [...new Set([...listed, ...further])]);
  const sighting = { key: keyOf(sourceRoot, plan), listing: listingOf(sourceRoot, folders), at };
  const unvouched = folders.filter((folder) => !vouched.includes(folder));
  if (unvouched.length === 0) return { folders, listed, sighting };

  const last = readSighting(context.layout, fingerprint);
  const isAsSeen = last && (await isUnchanged(context, sourceRoot, folders, last));
  const stale = isAsSeen
    ? last.key !== sighting.key && unvouched[0]
    : await olderThanKeys(context, plan, unvouched);
  if (stale) return { flaw: `${stale} is older than its key files` };
  writeSighting(context.layout, fingerprint, sighting);
  return { folders, listed, sighting };
}

export const copyableAmong = (root: string, folders: readonly string[]) =>
  folders.filter(
    (folder) => isOwnFolder(root, folder) && !isVirtualenv(root, folder) && itemsOf(root, folder).length > 0,
  );

/** Whether nothing in the folders has been written, added or deleted since `at`, tools' caches apart. */
export async function isUnchanged(
  context: Context,
  root: string,
  folders: readonly string[],
  { listing, at }: Pick<Sighting, 'listing' | 'at'>,
): Promise<boolean> {
  if (listingOf(root, folders) !== listing) return false;
  for (const folder of folders) if (await wasWrittenSince(context, root, folder, at)) return false;
  return true;
}

export function wasWrittenSince({ layout }: Context, root: string, folder: string, time: number) {
  return withScratch(layout, async (scratch) => {
    const options = { skipping: toolCachesOf(folder), scratch, withFolders: true };
    const { paths, isComplete } = await changedSince(join(root, folder), time, options);
    return !isComplete || paths.some((path) => path !== '' && !isFileManagersOwn(nameOf(path)));
  });
}

export function listingOf(root: string, folders: readonly string[]): string {
  return digestOf(JSON.stringify(folders.map((folder) => [folder, itemsOf(root, folder).sort()])));
}

/** Whoever changed a key file and then installed has written to some folder beside it or below. */
async function olderThanKeys(context: Context, { sourceRoot, keyFiles }: Plan, folders: readonly string[]) {
  const files = keyFilesIn(sourceRoot, keyFiles);
  for (const file of files) {
    const since = fs.statSync(join(sourceRoot, file)).mtimeMs - LOCKFILE_LAG_MS;
    const below = folders.filter((folder) => dirname(file) === '.' || folder.startsWith(`${dirname(file)}/`));
    const written = await Promise.all(
      below.map((folder) => wasWrittenSince(context, sourceRoot, folder, since)),
    );
    if (!written.includes(true) && below[0]) return below[0];
  }
  return undefined;
}
