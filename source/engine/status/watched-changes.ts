import { join, resolve } from 'node:path';
import { type GitConfig, readConfig } from '../../git/config.ts';
import { outsideAttributes } from '../../git/conversion.ts';
import { HEADS } from '../../git/refs.ts';
import { readStatus, type Status } from '../../git/status.ts';
import type { Entry } from '../../model/entry.ts';
import { exists, expandHome, readText } from '../../system/files.ts';
import { hearPendingChanges, TreeWatch } from '../../system/tree-watch.ts';
import type { Tips } from '../branches/divergence.ts';
import { withoutProvisioned } from '../checkout/changes.ts';
import { gitIn, gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import type { Live } from '../core/live.ts';

// A process that is asked again and again watches each checkout, and runs `git status` only after a change.
// This is for display alone: nothing is removed or merged on its word.

/** A write through a memory map, or through a hard link from outside, raises no event. */
const MAX_AGE_MS = 20_000;
const UNUSED_MS = 120_000;

type Look = { status: Status; settings: string; at: number };
type Watched = {
  last: Look;
  watch?: TreeWatch;
  skipping?: Set<string>;
  isReading?: boolean;
  expiry: NodeJS.Timeout;
};

const watchedBy = new WeakMap<Live, Map<string, Watched>>();

/** Gives a function that reads a worktree's changes, for one call. */
export function changesReader(context: Context, tipsOf: (entry: Entry) => Promise<Tips>) {
  const all = watchedBy.get(context.live) ?? new Map<string, Watched>();
  watchedBy.set(context.live, all);
  const configs = new Map<string, Promise<GitConfig>>();
  const settingsOf = async (entry: Entry) => {
    const config = configs.get(entry.commonDir) ?? readConfig(gitOf(context, entry));
    configs.set(entry.commonDir, config);
    return outsideInputs(context, entry, await config);
  };

  return async (entry: Entry): Promise<Status> => {
    const key = `${entry.id} ${entry.path} ${entry.adminDir}`;
    const watched = all.get(key);
    const status = watched
      ? await readAgain(context, entry, watched, await Promise.all([settingsOf(entry), tipsOf(entry)]))
      : await read(context, entry);
    if (watched) watched.expiry.refresh();
    else if (!all.has(key)) {
      const forget = () => {
        all.get(key)?.watch?.close();
        all.delete(key);
      };
      all.set(key, { last: { status, settings: '', at: 0 }, expiry: setTimeout(forget, UNUSED_MS).unref() });
    }
    return withoutProvisioned(context, entry, status);
  };
}

async function readAgain(
  context: Context,
  entry: Entry,
  watched: Watched,
  [settings, tips]: [string | undefined, Tips],
) {
  await hearPendingChanges();
  if (!settings || watched.isReading) return read(context, entry);
  const { status, at } = watched.last;
  const isSameHead = status.branch === undefined || tips.get(HEADS + status.branch) === status.head;
  const isRecent = performance.now() - at < MAX_AGE_MS;
  if (watched.watch?.hasChanged === false && settings === watched.last.settings && isSameHead && isRecent)
    return status;

  if (!watched.watch?.isComplete) {
    const skipping = new Set(status.ignored);
    watched.watch?.close();
    watched.skipping = skipping;
    watched.watch = new TreeWatch(
      [entry.path, entry.adminDir],
      (root, folder) => root !== entry.path || !skipping.has(`${folder}/`),
      // Anyone's `git status` takes this lock. If it writes the index, that is heard by its own name.
      `${entry.adminDir}/index.lock`,
    );
  }
  const { watch, skipping = [] } = watched;
  watch.hasChanged = !watch.isComplete;
  watched.isReading = true;
  try {
    const began = performance.now();
    watched.last = { status: await read(context, entry), settings, at: began };
    const ignored = new Set(watched.last.status.ignored);
    if ([...skipping].some((path) => !ignored.has(path))) watch.close();
    return watched.last.status;
  } catch (error) {
    watch.close();
    throw error;
  } finally {
    watched.isReading = false;
  }
}

function read(context: Context, entry: Entry): Promise<Status> {
  return readStatus(gitIn(context, entry).withoutHooks(), {
    intoSubmodules: !entry.confined,
    withIgnored: true,
  });
}

/** All that bears on a status from outside the checkout and its admin folder, unless that cannot be listed. */
function outsideInputs({ host }: Context, { path, adminDir, commonDir }: Entry, config: GitConfig) {
  const variesByWorktree = config.entries.some(([key]) => /^includeif\.(onbranch|.*\/worktrees\/)/.test(key));
  if (variesByWorktree || exists(join(adminDir, 'config.worktree')) || exists(join(path, '.gitmodules')))
    return undefined;
  const usual = join(host.env.XDG_CONFIG_HOME || join(host.home, '.config'), 'git/ignore');
  const excludes = [
    join(commonDir, 'info/exclude'),
    resolve(path, expandHome(config.get('core.excludesfile') ?? usual, host.home)),
  ];
  try {
    return JSON.stringify([
      config.entries,
      excludes.map(readText),
      outsideAttributes(host, { config, commonDir, root: path }),
    ]);
  } catch {
    return undefined;
  }
}
