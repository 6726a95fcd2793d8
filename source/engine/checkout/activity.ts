import { join } from 'node:path';
import { lastCommitTime } from '../../git/history.ts';
import type { Entry } from '../../model/entry.ts';
import { listTerminals } from '../../store/terminals.ts';
import { lstat } from '../../system/files.ts';
import { onDisk } from '../../system/raw-path.ts';
import { readFolder, walk } from '../../system/trees.ts';
import { faultOf, gitIn } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { cacheTest } from './caches.ts';

/** Whether a turn, a terminal, a commit or an edit came after `time`. */
export async function wasActiveAfter(context: Context, entry: Entry, time: number): Promise<boolean> {
  if (entry.lastActiveAt > time) return true;
  const terminals = listTerminals(context.layout, entry.id);
  // An agent that has only stayed open has done nothing.
  if (terminals.some(({ ending, startedAt }) => (ending?.at ?? startedAt) > time)) return true;
  const isRecent = (path: string | Buffer) => (lstat(path)?.mtimeMs ?? 0) > time;
  if (isRecent(join(entry.adminDir, 'logs/HEAD')) || isRecent(entry.path)) return true;
  if (!faultOf(entry) && (await lastCommitTime(gitIn(context, entry))) > time) return true;
  const isCache = cacheTest(context.config);
  let found = false;
  await walk(entry.path, (path, item) => {
    if (found || (item.isDirectory() && isCache(path, readFolder(entry.path, path)))) return false;
    found = isRecent(onDisk(entry.path, path));
    return true;
  });
  return found;
}
