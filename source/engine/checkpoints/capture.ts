import { readConfig } from '../../git/config.ts';
import { MODE } from '../../git/index-file.ts';
import { findObjects } from '../../git/objects.ts';
import { readHead } from '../../git/refs.ts';
import type { Entry } from '../../model/entry.ts';
import { hasCode } from '../../model/errors.ts';
import { checkpointCache } from '../../store/checkpoints.ts';
import { withScratch } from '../../store/scratch.ts';
import { allEnded } from '../../system/all-ended.ts';
import { exists } from '../../system/files.ts';
import { withLock } from '../../system/locks.ts';
import { onDisk, type RawPath } from '../../system/raw-path.ts';
import { expectSound } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { lockFile } from '../core/locks.ts';
import { provisionedPaths } from '../setup/provision.ts';
import { notCommitted } from '../snapshots/files.ts';
import { type Cache, readCache, writeCache } from './cache.ts';
import { openOwnIndex } from './own-index.ts';
import { readOperation } from './paused-operation.ts';
import { readFiles } from './read-files.ts';
import { type Site, siteOf } from './site.ts';
import type { CheckoutState, LeftOut, Side } from './state.ts';

/** An included folder may hold many thousands. */
const MAX_PROVISIONED_NAMED = 100;

/** `also` are files to take even if they are ignored. */
type Options = { side?: Side; also?: readonly RawPath[] };

/** Reads a checkout into git objects, which nothing keeps yet. It writes nowhere in the checkout or its index. */
export function captureState(context: Context, entry: Entry, options: Options = {}): Promise<CheckoutState> {
  const { layout } = context;
  const { side = 'worktree', also = [] } = options;
  const site = siteOf(context, entry, side);
  const attempt = (mayUseCache: boolean) =>
    withScratch(layout, (scratch) => {
      const cacheFolder = side === 'worktree' ? checkpointCache(layout, entry.id) : scratch;
      const cache = mayUseCache ? readCache(cacheFolder) : undefined;
      return capture(context, entry, site, { scratch, cacheFolder, cache, also });
    });
  return withLock(lockFile(layout, 'capture', entry.id), async () => {
    if (side === 'worktree') expectSound(entry);
    // A file may vanish while it is read, and `git gc` may have taken objects that only the cache knew.
    return attempt(true).catch((error) => {
      if (context.signal?.aborted || hasCode(error, 'ENOSPC', 'EDQUOT')) throw error;
      return attempt(false);
    });
  });
}

type Inputs = { scratch: string; cacheFolder: string; cache: Cache | undefined; also: readonly RawPath[] };

async function capture(context: Context, entry: Entry, site: Site, inputs: Inputs): Promise<CheckoutState> {
  const { scratch, cacheFolder, cache, also } = inputs;
  const at = Date.now();
  const provisioned = site.side === 'worktree' ? provisionedPaths(context.layout, entry) : new Set<RawPath>();
  const [{ index, survey }, config, { head, branch }, operation] = await allEnded([
    openOwnIndex(site, cache?.index, { scratch, cacheFolder, provisioned, also }),
    readConfig(site.git),
    readHead(site.git),
    readOperation(site),
    cache && expectStillThere(site, cache),
  ]);
  const { facts } = index;
  const intended = new Set(facts.unfinished.map(({ path }) => path));
  const tracked = new Map(
    facts.trackedProvisioned.map((path) => [path, { intentToAdd: intended.has(path) }]),
  );
  const secret = await notCommitted(site.git, [...provisioned], { tracked, head, indexTree: facts.tree });
  const known = new Map(cache?.known.map((file) => [file.path, file]));
  const reading = { site, index, scratch, config, secret, known, lastFiles: cache?.files, also, at };
  const read = await readFiles(context, reading, survey);
  if (site.side === 'worktree')
    writeCache(
      cacheFolder,
      { index: facts, known: read.known, files: read.files },
      index.isNew ? index.file : undefined,
    );
  const ignoredSecrets = [...secret]
    .slice(0, MAX_PROVISIONED_NAMED)
    .filter((path) => !survey.changed.has(path) && exists(onDisk(site.root, path)))
    .map((path): LeftOut => ({ path, reason: 'provisioned' }));
  const conflictSides = facts.unfinished.filter(({ mode }) => mode !== MODE.submodule).map(({ id }) => id);
  return {
    head,
    branch,
    ownBranch: entry.branch,
    index: facts.tree,
    indexExtras: facts.extras,
    files: read.files.tree,
    exact: byPath(
      read.known.flatMap(({ path, mode, id, raw, permissions }) =>
        raw ? { path, mode, id, raw, permissions } : [],
      ),
    ),
    leftOut: byPath([...read.leftOut, ...ignoredSecrets]),
    operation: operation.items,
    seen: { at, indexStamp: facts.stamp, needs: [...conflictSides, ...operation.names], config },
  };
}

const byPath = <Item extends { path: RawPath }>(items: Item[]) =>
  items.sort((a, b) => (a.path < b.path ? -1 : 1));

async function expectStillThere({ git }: Site, { index, known, files }: Cache): Promise<void> {
  // Git keeps the blobs of a tree that it keeps.
  const ids = new Set([
    index.tree,
    index.extras ?? index.tree,
    files.tree,
    ...known.flatMap(({ raw }) => raw ?? []),
  ]);
  if ((await findObjects(git, ids)).length < ids.size) throw new Error('The cache names collected objects.');
}
