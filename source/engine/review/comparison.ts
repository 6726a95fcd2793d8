import { createHash } from 'node:crypto';
import { type FilePatch, type PatchRequest, readFilePatches } from '../../git/file-patches.ts';
import type { Git } from '../../git/git.ts';
import { assumeUnchanged, editIndex, MODE, refreshIndex } from '../../git/index-file.ts';
import type { Status } from '../../git/status.ts';
import type { Entry } from '../../model/entry.ts';
import type { DiffScope } from '../../model/review.ts';
import { withScratch } from '../../store/scratch.ts';
import { lstat } from '../../system/files.ts';
import { onDisk, type RawPath } from '../../system/raw-path.ts';
import { readChanges, withCopyOfIndex } from '../checkout/changes.ts';
import { gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { isOnDisk, type Sides, sidesOf } from './scope.ts';

/** What git is not given to compare. A nested repository has no size. */
export type LeftOut = { path: RawPath; isNew: boolean; sizeBytes?: number; stamp: string };

export type Comparison = Sides & { git: Git; stamp: string; leftOut: LeftOut[]; conflicted: RawPath[] };

/** Gives `read` a git that can compare a scope's two sides. Files on disk of over `maxFileBytes` are never read. */
export async function withComparison<Result>(
  context: Context,
  entry: Entry,
  { scope, maxFileBytes }: { scope: DiffScope; maxFileBytes: number },
  read: (comparison: Comparison) => Promise<Result>,
): Promise<Result> {
  const { sides, status, files, stamp } = await survey(context, entry, scope);
  if (!status) return read({ ...sides, git: gitOf(context, entry), stamp, leftOut: [], conflicted: [] });
  const untracked = new Set(status.untracked);
  const leftOut = files.flatMap(({ path, size, stamp }): LeftOut[] => {
    if (path.endsWith('/')) return [{ path: path.slice(0, -1), isNew: true, stamp: '' }];
    return size > maxFileBytes ? [{ path, isNew: untracked.has(path), sizeBytes: size, stamp }] : [];
  });
  const unread = new Set(leftOut.map(({ path }) => path));
  return withScratch(context.layout, async (scratch) => {
    const git = await withCopyOfIndex(context, entry, scratch, status.unstaged);
    await assumeUnchanged(
      git,
      status.unstaged.filter((path) => unread.has(path)),
    );
    await refreshIndex(git);
    // An entry with any id makes git read the file, and writes nothing to the object store.
    const id = '1'.repeat(entry.baseCommit.length);
    const newFiles = status.untracked.filter((path) => !path.endsWith('/') && !unread.has(path));
    await editIndex(git, { set: newFiles.map((path) => ({ path, mode: MODE.file, id })) });
    return read({ ...sides, git, stamp, leftOut, conflicted: status.conflicted });
  });
}

/** Trees are the reader's to compare, and files on disk git's. */
export async function patchesIn(
  context: Context,
  entry: Entry,
  { git, from, to }: Comparison,
  wanted: Omit<PatchRequest, 'from' | 'to'>,
): Promise<FilePatch[]> {
  if (!to) return readFilePatches(git, { ...wanted, from });
  return (await context.openReader(entry.commonDir)).filePatches({ ...wanted, from, to });
}

/** It differs whenever the scope's diff may, and costs no more than a status. */
export async function stampOf(context: Context, entry: Entry, scope: DiffScope): Promise<string> {
  return (await survey(context, entry, scope)).stamp;
}

export const digestOf = (...parts: unknown[]) =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 20);

/** What tells one state of a file on disk from another, without reading it. */
export function lookAt(entry: Entry, path: RawPath) {
  const stats = lstat(onDisk(entry.path, path));
  return {
    path,
    size: stats?.size ?? 0,
    stamp: stats?.isDirectory() ? '' : `${stats?.size} ${stats?.ctimeMs}`,
  };
}

async function survey(context: Context, entry: Entry, scope: DiffScope) {
  const reading: Promise<Status> | undefined = isOnDisk(entry, scope)
    ? readChanges(context, entry)
    : undefined;
  // If both fail, it is the scope's failure that says what to do.
  reading?.catch(() => {});
  const sides = await sidesOf(context, entry, scope);
  const status = await reading;
  const paths = status ? [...status.unstaged, ...status.conflicted, ...status.untracked] : [];
  const files = paths.map((path) => lookAt(entry, path));
  return { sides, status, files, stamp: digestOf(sides, status?.listing.toString('latin1'), files) };
}
