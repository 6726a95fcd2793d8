import fs from 'node:fs';
import { join } from 'node:path';
import { listFolder, lstat, unlessMissing } from './files.ts';
import { isLocked, tryLock } from './locks.ts';

// An empty file for each tree of processes. `ID` is locked by the process that supervises the tree, and
// `ID.OWNER` stands for daemons that live as long as OWNER does. Neither holds a pid, which could be reused.

export type TreeRecord = {
  mark: string;
  /** Opens the file that the tree inherits. */
  openTag(): number;
  /** The tree has ended, or passes to `heir`. */
  close(heir?: string): void;
};

export function recordTree(folder: string): TreeRecord {
  for (;;) {
    const id = crypto.randomUUID();
    const release = tryLock(join(folder, id));
    // Another process took the new file for one that was left behind.
    if (!release) continue;
    const mark = markOf(folder, id);
    const openTag = () => {
      const path = join(folder, `${mark}.tag`);
      const descriptor = fs.openSync(path, fs.constants.O_CREAT | fs.constants.O_RDONLY, 0o400);
      fs.rmSync(path, { force: true });
      return descriptor;
    };
    const close = (heir?: string) => {
      try {
        if (heir) unlessMissing(() => fs.renameSync(join(folder, id), join(folder, `${id}.${heir}`)));
      } finally {
        release();
      }
    };
    return { mark, openTag, close };
  }
}

/** Ends the trees whose supervisor has died, and the daemons of every owner that `isGone`. */
export function endOwnerless(folder: string, isGone: (owner: string) => boolean): Promise<void> {
  return endRecorded(folder, ({ id, owner }) => (owner ? isGone(owner) : !isLocked(join(folder, id))));
}

export function endDaemonsOf(folder: string, wanted: string): Promise<void> {
  return endRecorded(folder, ({ owner }) => owner === wanted);
}

type Recorded = { name: string; id: string; owner?: string };

async function endRecorded(folder: string, isDue: (record: Recorded) => boolean): Promise<void> {
  const due = listFolder(folder)
    .flatMap((name): Recorded | [] => {
      const [, id, owner] = /^([0-9a-f-]{36})(?:\.(.+))?$/.exec(name) ?? [];
      return id ? { name, id, owner } : [];
    })
    // A record that has gone since the listing was closed in good order, and may have an heir.
    .filter((record) => isDue(record) && lstat(join(folder, record.name)));
  if (due.length === 0) return;
  const { endTrees } = await import('./process-tree.ts');
  await endTrees(due.map(({ id }) => markOf(folder, id)));
  for (const { name } of due) fs.rmSync(join(folder, name), { force: true });
}

/** With the folder's inode, so that a copy of the state folder has no say over the original's processes. */
const markOf = (folder: string, id: string) => `${id}-${lstat(folder)?.ino}`;
