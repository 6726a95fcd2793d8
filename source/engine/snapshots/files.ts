import { linkedGitDir } from '../../git/admin-folder.ts';
import type { GitConfig } from '../../git/config.ts';
import type { Git } from '../../git/git.ts';
import { type IndexEntry, MODE } from '../../git/index-file.ts';
import { diffTrees } from '../../git/objects.ts';
import type { Entry } from '../../model/entry.ts';
import type { CheckoutNotes } from '../../store/checkout-notes.ts';
import type { Manifest } from '../../store/manifest.ts';
import { exists } from '../../system/files.ts';
import type { TreeListing } from '../../system/list-tree.ts';
import { onDisk, prefixesOf, type RawPath } from '../../system/raw-path.ts';
import { cacheTest } from '../checkout/caches.ts';
import type { Context } from '../core/context.ts';
import { hasChanged } from '../setup/provision.ts';
import { findLinks } from './links.ts';
import { planFiles } from './plan.ts';
import { emptyScan, type Scan, scanCheckout } from './scan.ts';
import { chooseLooks, knownUntouched } from './skip-untouched.ts';
import { writeSnapshotTree } from './tree.ts';
import { findUntouched, proveCheckout } from './untouched.ts';

type Known = CheckoutNotes & {
  index: IndexEntry[];
  untracked: RawPath[];
  config: GitConfig;
  head: string | undefined;
  indexTree: string;
  replaced: ReadonlySet<RawPath> | undefined;
  listing: TreeListing | undefined;
};

/** The tree of what is in `folder`, and what a restore needs besides it. */
export async function snapshotFiles(context: Context, git: Git, entry: Entry, folder: string, known: Known) {
  const { config, head, indexTree } = known;
  const provisioned = known.provisioned
    .filter(({ path }) => exists(onDisk(folder, path)))
    .map((file) => ({ path: file.path, changed: hasChanged(folder, file) }));
  const proof = await proveCheckout(context, git, { commonDir: entry.commonDir, root: folder }, known);
  const isKnownUntouched = knownUntouched(known.listing);
  const untouched = await findUntouched(git, proof, { ...known, root: folder, isKnownUntouched });
  const isProvisioned = new Set(known.provisioned.map(({ path }) => path));
  const look = async (listing?: TreeListing): Promise<{ index: IndexEntry[]; scan: Scan }> => {
    const needsNoLook = (item: IndexEntry) =>
      listing !== undefined &&
      untouched.has(item.path) &&
      isKnownUntouched(item) &&
      !isProvisioned.has(item.path);
    const { toSee: index, shortcuts } = chooseLooks(known.index, listing, needsNoLook);
    const scan = await scanCheckout(folder, {
      ...shortcuts,
      knownToGit: index.map(({ path }) => path).concat(known.untracked.filter((path) => !path.endsWith('/'))),
      isCache: cacheTest(context.config),
      precious: new Set(provisioned.filter(({ changed }) => changed).map(({ path }) => path)),
      hasOwnLink: linkedGitDir(folder) === entry.adminDir,
      signal: context.signal,
    });
    // One that is not where git says may have another spelling on this disk.
    return scan.skipped === shortcuts.toSkip.size ? { index, scan } : look();
  };
  const { index, scan } = await look(known.listing);
  const tracked = new Map(index.filter(({ stage }) => stage === 0).map((item) => [item.path, item]));
  const uncommitted = await notCommitted(
    git,
    known.provisioned.map(({ path }) => path),
    { tracked, head, indexTree },
  );
  const snapshot = await writeSnapshotTree(context, git, {
    folder,
    scan,
    config,
    tracked,
    indexTree,
    untouched,
    secret: uncommitted,
  });
  const caches = new Set(scan.caches);
  return {
    ...planFiles(scan, snapshot, index, context.host.umask),
    tree: snapshot.tree,
    hasPhantomChange: snapshot.hasPhantomChange,
    newBlobBytes: snapshot.newBlobBytes,
    links: findLinks(entry, folder, scan.linked),
    provisioned: provisioned.filter(
      ({ path, changed }) =>
        uncommitted.has(path) && (changed || !prefixesOf(path).some((prefix) => caches.has(prefix))),
    ),
  };
}

export function snapshotIndexAlone({ host }: Context, { index, indexTree }: Known) {
  const snapshot = { carried: new Map(), verbatim: [] };
  const absent = index.filter(({ skipWorktree }) => skipWorktree).map(({ path }) => path);
  const provisioned: Manifest['provisioned'] = [];
  return {
    ...planFiles(emptyScan(), snapshot, [], host.umask),
    // Without its folder, a submodule would come back as deleted.
    folders: index
      .filter((item) => item.mode === MODE.submodule && !item.skipWorktree)
      .map(({ path }) => path),
    absent,
    tree: indexTree,
    hasPhantomChange: false,
    links: [],
    provisioned,
  };
}

/** A provisioned file stays out of the snapshot commit even when staged, unless someone has committed it. */
export async function notCommitted(
  git: Git,
  paths: RawPath[],
  {
    tracked,
    head,
    indexTree,
  }: { tracked: ReadonlyMap<RawPath, { intentToAdd: boolean }>; head: string | undefined; indexTree: string },
): Promise<Set<RawPath>> {
  if (!head || !paths.some((path) => tracked.has(path))) return new Set(paths);
  const added = new Set(
    (await diffTrees(git, head, indexTree)).flatMap(({ change, path }) => (change === 'A' ? path : [])),
  );
  return new Set(
    paths.filter((path) => !tracked.has(path) || tracked.get(path)?.intentToAdd || added.has(path)),
  );
}
