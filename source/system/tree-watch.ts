import fs from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { childOf, onDisk, type RawPath } from './raw-path.ts';
import { readFolder } from './trees.ts';

/** Watches are a limited resource, which editors and dev servers need too. */
const MAX_WATCHES = 4000;
/** The kernel drops events past 16,384 unread ones, and Node does not pass on that it has. */
const FLOOD = 4000;
/** ext4, btrfs, xfs, tmpfs, overlayfs, zfs and f2fs. Others may be written from elsewhere. */
const LOCAL_DISKS = [0xef53, 0x9123683e, 0x58465342, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010];

const open = new Set<TreeWatch>();
let watchCount = 0;
let burst = 0;

/** Linux queues an event before the write returns, so one look at the queue hears of every write so far. */
export async function hearPendingChanges(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

/** Tells whether anything in some trees of folders has changed. When it cannot tell, it says yes. */
export class TreeWatch {
  /** The caller clears it before it reads the trees. */
  hasChanged = false;
  /** False once a folder may have come that is not watched. */
  isComplete = true;
  readonly #watchers: fs.FSWatcher[] = [];
  readonly #unheard: string;

  /** `enters` may leave a folder out, and `unheard` one file. A repository inside a tree makes the watch incomplete. */
  constructor(roots: readonly string[], enters: (root: string, folder: RawPath) => boolean, unheard = '') {
    this.#unheard = unheard;
    open.add(this);
    try {
      for (const root of roots) {
        if (process.platform !== 'linux' || !LOCAL_DISKS.includes(fs.statfsSync(root).type)) this.close();
        this.#watch(root, '', enters);
      }
    } catch {
      this.close();
    }
  }

  close(): void {
    this.hasChanged = true;
    this.isComplete = false;
    watchCount -= this.#watchers.length;
    for (const watcher of this.#watchers.splice(0)) watcher.close();
    open.delete(this);
  }

  #watch(root: string, folder: RawPath, enters: (root: string, folder: RawPath) => boolean): void {
    if (watchCount >= MAX_WATCHES) this.close();
    if (!this.isComplete) return;
    const watcher = fs.watch(onDisk(root, folder), { persistent: false }, (kind, name) =>
      this.#hear(kind, `${root}/${childOf(folder, name ?? '')}`),
    );
    this.#watchers.push(watcher.on('error', () => this.close()));
    watchCount++;
    for (const item of readFolder(root, folder)) {
      const path = childOf(folder, item.name);
      if (folder && item.name === '.git') this.close();
      else if (item.isDirectory() && enters(root, path)) this.#watch(root, path, enters);
    }
  }

  #hear(kind: fs.WatchEventType, path: string): void {
    if (burst++ === 0) setImmediate(endBurst).unref();
    if (path === this.#unheard) return;
    this.hasChanged = true;
    if (kind === 'rename') this.isComplete = false;
  }
}

function endBurst(): void {
  if (burst > FLOOD) for (const watch of open) watch.close();
  burst = 0;
}
