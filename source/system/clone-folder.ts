import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { isMacOS } from './platform.ts';
import { capture, SYSTEM_TOOLS } from './process.ts';
import { copyTree, deleteTree } from './trees.ts';

const MAX_COPIERS = 4;
const NAMES_AT_ONCE = 500;

/** Copies the named items of one folder into another, cloning where the disk can. No two files share an inode. */
export async function cloneItems(from: string, names: readonly string[], to: string, signal?: AbortSignal) {
  fs.mkdirSync(to, { recursive: true });
  const copiers = Math.min(MAX_COPIERS, availableParallelism());
  const copyShare = async (share: number) => {
    const mine = names.filter((_, index) => index % copiers === share);
    for (let start = 0; start < mine.length; start += NAMES_AT_ONCE)
      await cloneSome(from, mine.slice(start, start + NAMES_AT_ONCE), to, signal);
  };
  // None may still be writing when the caller clears up.
  const results = await Promise.allSettled(Array.from({ length: copiers }, (_, share) => copyShare(share)));
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

/** `cp` is quicker than Node. Where it cannot clone, or lacks the option, Node's copy serves. */
async function cloneSome(from: string, names: string[], to: string, signal?: AbortSignal): Promise<void> {
  const options = isMacOS() ? ['-cRPp'] : ['-RP', '--preserve=mode,timestamps', '--reflink=auto'];
  const args = [...options, ...names.map((name) => `./${name}`), to];
  if ((await capture({ program: 'cp', args, cwd: from, env: SYSTEM_TOOLS }, { signal })).code === 0) return;
  for (const name of names) {
    signal?.throwIfAborted();
    deleteTree(join(to, name));
    await copyTree(join(from, name), join(to, name));
  }
}
