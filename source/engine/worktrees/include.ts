import type { Dirent } from 'node:fs';
import { join } from 'node:path';
import { readConfig } from '../../git/config.ts';
import { ignoredAmong } from '../../git/index-file.ts';
import { CoppiceError, messageOf } from '../../model/errors.ts';
import { lstat, readText } from '../../system/files.ts';
import { pace } from '../../system/pace.ts';
import { childOf, fromRaw, type RawPath } from '../../system/raw-path.ts';
import { readFolder } from '../../system/trees.ts';
import type { Context } from '../context.ts';
import { cacheTest } from './caches.ts';
import { parseIncludePatterns, type Reach } from './include-patterns.ts';

const MAX_BYTES = 64 * 1024;

/** The ignored, untracked files of the source checkout that its `.worktreeinclude` selects. */
export async function includedFiles(context: Context, sourceRoot: string): Promise<RawPath[]> {
  const text = readIncludeFile(join(sourceRoot, '.worktreeinclude'));
  if (text === undefined) return [];
  const git = context.git.in(sourceRoot);
  const patterns = parseIncludePatterns(text, (await readConfig(git)).isTrue('core.ignorecase'));
  const isCache = cacheTest(context.config);
  const found: RawPath[] = [];

  const search = async (folder: RawPath, arriving: Reach[], inCache: boolean): Promise<void> => {
    await pace();
    context.signal?.throwIfAborted();
    const items = listOrWarn(context, sourceRoot, folder);
    // What lies in a submodule or another checkout is not this repository's.
    if (folder && items.some(({ name }) => name === '.git')) return;
    const entersCache = folder !== '' && !inCache && isCache(folder, items);
    const reaches = entersCache ? arriving.filter((reach) => reach.names(folder)) : arriving;
    if (reaches.length === 0) return;
    for (const item of items) {
      const path = childOf(folder, item.name);
      if (item.isFile() && path !== '.git' && patterns.matches(path)) found.push(path);
      const onward =
        item.isDirectory() && path !== '.git' ? reaches.filter((reach) => reach.mayEnter(path)) : [];
      if (onward.length > 0) await search(path, onward, inCache || entersCache);
    }
  };
  await search('', patterns.reaches, false);
  return ignoredAmong(git, found);
}

function readIncludeFile(path: string): string | undefined {
  const refuse = (cause: string) => new CoppiceError('invalid-config', `${path} ${cause}.`);
  const stats = lstat(path);
  if (stats?.isDirectory()) throw refuse('is a folder, not a file of patterns');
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
