import { join } from 'node:path';
import { branchHeldByOperation, linkedGitDir } from '../../git/admin-folder.ts';
import { type GitConfig, readConfig } from '../../git/config.ts';
import { lineEndingSettings } from '../../git/conversion.ts';
import type { Git } from '../../git/git.ts';
import {
  editIndex,
  type IndexEntry,
  listUntracked,
  readIndex,
  resolvedConflicts,
  trustingTimes,
  withScratchIndex,
  writeTree,
} from '../../git/index-file.ts';
import { diffTrees, writeOwnCommit } from '../../git/objects.ts';
import { readReflog } from '../../git/reflog.ts';
import { currentBranch, HEADS, listRefs, resolveCommit } from '../../git/refs.ts';
import type { Entry } from '../../model/entry.ts';
import { readCheckoutNotes } from '../../store/checkout-notes.ts';
import { type Manifest, type SavedBranch, writeManifest } from '../../store/manifest.ts';
import { withScratch } from '../../store/scratch.ts';
import { exists } from '../../system/files.ts';
import { onDisk, prefixesOf, type RawPath } from '../../system/raw-path.ts';
import type { Context } from '../context.ts';
import { cacheTest } from '../worktrees/caches.ts';
import { gitIn, nextFileTime } from '../worktrees/checkout.ts';
import { hasChanged } from '../worktrees/provision.ts';
import { saveLfsObjects } from './lfs.ts';
import { findLinks } from './links.ts';
import { idsIn, namesInGitState, writeSnapshotRefs } from './pins.ts';
import { planFiles } from './plan.ts';
import { emptyScan, scanCheckout } from './scan.ts';
import { writeSnapshotTree } from './tree.ts';
import { findUntouched } from './untouched.ts';

/**
 * Writes the snapshot commit, its pins and the manifest, and changes nothing in the worktree.
 * `folder` is where its files are; without one, the index stands in for them.
 */
export function takeSnapshot(context: Context, entry: Entry, folder: string | undefined): Promise<void> {
  return withScratch(context.layout, async (scratch) => {
    const worktreeGit = gitIn(context, entry, folder ?? scratch)
      .withoutHooks()
      .durably();
    const git = withScratchIndex(worktreeGit, scratch, join(entry.adminDir, 'index'));
    const readAt = folder === undefined ? undefined : await nextFileTime(folder);
    const [index, untracked, config, head, onBranch, resolved] = await Promise.all([
      readIndex(git),
      listUntracked(git),
      readConfig(worktreeGit),
      resolveCommit(git, 'HEAD'),
      currentBranch(git),
      resolvedConflicts(git),
    ]);
    const headBranch = onBranch ?? branchHeldByOperation(entry.adminDir);
    const conflicted = index.filter(({ stage }) => stage > 0);
    await editIndex(git, { remove: conflicted });
    const [indexTree, branches, named] = await Promise.all([
      writeTree(git),
      saveBranches(git, entry, config, headBranch),
      namesInGitState(git, entry.adminDir),
    ]);
    const known = { index, untracked, config, head, indexTree };
    const { tree, hasPhantomChange, ...files } = folder
      ? await trustingTimes(join(scratch, 'index'), () => snapshotFiles(context, git, entry, folder, known))
      : snapshotIndexAlone(context, known);

    const at = context.host.now();
    const message = `Snapshot of ${entry.name}\n\nWorktree: ${entry.id}\nBranch: ${entry.branch}`;
    const commit = await writeOwnCommit(git, { tree, parents: head ? [head] : [], message, at });
    // All that the index holds beyond a tree.
    const extras = [...resolved, ...index.filter((item) => item.stage || item.intentToAdd)];
    const refs = await writeSnapshotRefs(git, { id: entry.id, commit, at }, [
      indexTree,
      ...extras.map(({ id }) => id),
      ...branches.flatMap(({ tip, reflog }) => [tip, ...idsIn(reflog)]),
      ...named,
    ]);
    await saveLfsObjects(context.layout, git, entry, config);
    const flagged = index.some((item) => item.assumeUnchanged || item.skipWorktree);
    const isPlain = extras.length === 0 && !flagged && !hasPhantomChange;
    writeManifest(context.layout, {
      entry,
      commit,
      refs,
      head,
      headBranch,
      branches,
      indexTree: isPlain ? indexTree : undefined,
      conversion: lineEndingSettings(config),
      readAt,
      ...files,
    });
  });
}

type Known = {
  index: IndexEntry[];
  untracked: RawPath[];
  config: GitConfig;
  head: string | undefined;
  indexTree: string;
};

async function snapshotFiles(context: Context, git: Git, entry: Entry, folder: string, known: Known) {
  const { index, untracked, config, head, indexTree } = known;
  const notes = readCheckoutNotes(context.layout, entry.id);
  const provisioned = notes.provisioned
    .filter(({ path }) => exists(onDisk(folder, path)))
    .map((file) => ({ path: file.path, changed: hasChanged(folder, file) }));
  const scan = await scanCheckout(folder, {
    knownToGit: index.map(({ path }) => path).concat(untracked.filter((path) => !path.endsWith('/'))),
    isCache: cacheTest(context.config),
    precious: new Set(provisioned.filter(({ changed }) => changed).map(({ path }) => path)),
    hasOwnLink: linkedGitDir(folder) === entry.adminDir,
    signal: context.signal,
  });
  const tracked = new Map(index.filter(({ stage }) => stage === 0).map((item) => [item.path, item]));
  const evidence = {
    baseline: notes.baseline,
    config,
    commonDir: entry.commonDir,
    tracked,
    indexTree,
    files: scan.files,
  };
  const untouched = await findUntouched(git, evidence);
  const uncommitted = await notCommitted(
    git,
    notes.provisioned.map(({ path }) => path),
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
    links: findLinks(entry, folder, scan.linked),
    provisioned: provisioned.filter(
      ({ path, changed }) =>
        uncommitted.has(path) && (changed || !prefixesOf(path).some((prefix) => caches.has(prefix))),
    ),
  };
}

function snapshotIndexAlone({ host }: Context, { index, indexTree }: Known) {
  const snapshot = { tree: indexTree, carried: new Map(), verbatim: [], hasPhantomChange: false };
  const absent = index.filter(({ skipWorktree }) => skipWorktree).map(({ path }) => path);
  const provisioned: Manifest['provisioned'] = [];
  return {
    ...planFiles(emptyScan(), snapshot, [], host.umask),
    absent,
    tree: indexTree,
    hasPhantomChange: false,
    links: [],
    provisioned,
  };
}

/** A provisioned file stays out of the snapshot commit even when staged, unless someone has committed it. */
async function notCommitted(
  git: Git,
  paths: RawPath[],
  {
    tracked,
    head,
    indexTree,
  }: { tracked: ReadonlyMap<RawPath, IndexEntry>; head: string | undefined; indexTree: string },
): Promise<Set<RawPath>> {
  if (!head || !paths.some((path) => tracked.has(path))) return new Set(paths);
  const added = new Set(
    (await diffTrees(git, head, indexTree)).flatMap(({ change, path }) => (change === 'A' ? path : [])),
  );
  return new Set(
    paths.filter((path) => !tracked.has(path) || tracked.get(path)?.intentToAdd || added.has(path)),
  );
}

async function saveBranches(git: Git, entry: Entry, config: GitConfig, headBranch: string | undefined) {
  const names = [...new Set([entry.branch, headBranch ?? entry.branch])];
  const refs = await listRefs(git, ...names.map((name) => HEADS + name));
  const saved: SavedBranch[] = [];
  for (const name of names) {
    const tip = refs.find((ref) => ref.name === HEADS + name)?.id;
    if (!tip) continue;
    const reflog = await readReflog(git, entry.commonDir, HEADS + name);
    saved.push({ name, tip, config: config.section(`branch.${name}`), reflog });
  }
  return saved;
}
