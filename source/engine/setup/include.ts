import fs, { type Dirent } from 'node:fs';
import { join } from 'node:path';
import { readConfig } from '../../git/config.ts';
import { ignoredAmong } from '../../git/index-file.ts';
import { CoppiceError, messageOf } from '../../model/errors.ts';
import { readText, unlessMissing } from '../../system/files.ts';
import { pace } from '../../system/pace.ts';
import { childOf, fromRaw, parentOf, type RawPath, splitAtNul } from '../../system/raw-path.ts';
import { readFolder } from '../../system/trees.ts';
import { cacheTest } from '../checkout/caches.ts';
import type { Context } from '../core/context.ts';
import { followLink } from './copy-in.ts';
import { type IncludePatterns, parseIncludePatterns, type Reach } from './include-patterns.ts';

const MAX_BYTES = 64 * 1024;

/** What was asked for and is not copied, by the cause. */
export type Skipped = Record<'link' | 'repository' | 'special' | 'unignored', RawPath[]>;

export async function includedFiles(context: Context, sourceRoot: string): Promise<RawPath[]> {
  return (await findIncluded(context, sourceRoot)).files;
}

/** The ignored, untracked files of the source checkout that its `.worktreeinclude` selects. */
export async function findIncluded(context: Context, sourceRoot: string) {
  const skipped: Skipped = { link: [], repository: [], special: [], unignored: [] };
  const text = readIncludeFile(join(sourceRoot, '.worktreeinclude'));
  if (text === undefined) return { files: [], skipped };
  const git = context.git.in(sourceRoot);
  const patterns = parseIncludePatterns(text, (await readConfig(git)).isTrue('core.ignorecase'));
  const isCache = cacheTest(context.config);
  const found: RawPath[] = [];

  const visitLink = (path: RawPath, reaches: Reach[]) => {
    if (patterns.matches(path) && isPartOfFolder(patterns, sourceRoot, path)) found.push(path);
    else if (patterns.matches(path) || reaches.some((reach) => reach.names(path) && reach.mayEnter(path)))
      skipped.link.push(path);
  };
  const search = async (folder: RawPath, arriving: Reach[], inCache: boolean): Promise<void> => {
    await pace();
    context.signal?.throwIfAborted();
    const items = listOrWarn(context, sourceRoot, folder);
    const entersCache = folder !== '' && !inCache && isCache(folder, items);
    const reaches = entersCache ? arriving.filter((reach) => reach.names(folder)) : arriving;
    if (reaches.length === 0) return;
    // What lies in a submodule or another checkout is not this repository's.
    if (folder && items.some(({ name }) => name === '.git')) {
      const isAskedFor = items.some(({ name }) => patterns.matches(childOf(folder, name)));
      if (isAskedFor || reaches.some((reach) => reach.names(folder))) skipped.repository.push(folder);
      return;
    }
    for (const item of items.filter(({ name }) => name !== '.git')) {
      const path = childOf(folder, item.name);
      if (item.isSymbolicLink()) visitLink(path, reaches);
      else if (item.isDirectory()) {
        const onward = reaches.filter((reach) => reach.mayEnter(path));
        if (onward.length > 0) await search(path, onward, inCache || entersCache);
      } else if (patterns.matches(path)) (item.isFile() ? found : skipped.special).push(path);
    }
  };
  await search('', patterns.reaches, false);
  const files = await ignoredAmong(git, found);
  if (files.length < found.length || skipped.link.length > 0) {
    // What git tracks arrives with the checkout.
    const arrives = new Set([...files, ...splitAtNul(await git.bytes(['ls-files', '-z']))]);
    skipped.unignored = found.filter((path) => !arrives.has(path));
    skipped.link = skipped.link.filter((path) => !arrives.has(path));
  }
  return { files, skipped };
}

/** A folder that is included brings all its links; `folder/*` brings those that stay in the checkout. */
function isPartOfFolder(patterns: IncludePatterns, sourceRoot: string, link: RawPath): boolean {
  const folder = parentOf(link);
  if (folder === '') return false;
  const anyName = '\x01';
  return (
    patterns.matches(`${folder}/`) ||
    (patterns.matches(childOf(folder, anyName)) && followLink(sourceRoot, link).staysInside)
  );
}

function readIncludeFile(path: string): string | undefined {
  const refuse = (cause: string) => new CoppiceError('invalid-config', `${path} ${cause}.`);
  const stats = unlessMissing(() => fs.statSync(path));
  if (stats?.isDirectory()) throw refuse('is a folder, not a file of patterns');
  if (stats && !stats.isFile()) throw refuse('is not a regular file');
  if (stats && stats.size > MAX_BYTES) throw refuse('is larger than 64 KiB');
  const text = readText(path);
  if (text?.includes('\0')) throw refuse('is not UTF-8 text; save it as UTF-8, not UTF-16');
  if (text && /\r[^\r\n]/.test(text))
    throw refuse('has lines that end in a bare CR; save it with LF or CRLF');
  return text;
}

function listOrWarn(context: Context, root: string, folder: RawPath): Dirent[] {
  try {
    return readFolder(root, folder);
  } catch (error) {
    context.notify('warning', `Nothing was copied from ${fromRaw(folder)}: ${messageOf(error)}`);
    return [];
  }
}
