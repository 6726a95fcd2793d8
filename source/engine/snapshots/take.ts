import { join } from 'node:path';
import { branchHeldByOperation } from '../../git/admin-folder.ts';
import { type GitConfig, readConfig } from '../../git/config.ts';
import { lineEndingSettings } from '../../git/conversion.ts';
import type { Git } from '../../git/git.ts';
import {
  editIndex,
  listUntracked,
  readIndex,
  resolvedConflicts,
  trustingTimes,
  withScratchIndex,
  writeTree,
} from '../../git/index-file.ts';
import { writeOwnCommit } from '../../git/objects.ts';
import { readReflog } from '../../git/reflog.ts';
import { HEADS, listRefs, readHead } from '../../git/refs.ts';
import type { Entry } from '../../model/entry.ts';
import { readCheckoutNotes } from '../../store/checkout-notes.ts';
import { type Manifest, type SavedBranch, writeManifest } from '../../store/manifest.ts';
import { withScratch } from '../../store/scratch.ts';
import { gitIn, nextFileTime } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { replacedSinceCheckout } from './baseline.ts';
import { snapshotFiles, snapshotIndexAlone } from './files.ts';
import { saveLfsObjects } from './lfs.ts';
import { idsIn, namesInGitState, writeSnapshotRefs } from './pins.ts';
import { listCheckout } from './skip-untouched.ts';

/**
 * Writes the snapshot commit, its pins and the manifest, and changes nothing in the worktree.
 * `folder` is where its files are; without one, the index stands in for them.
 */
export function takeSnapshot(
  context: Context,
  entry: Entry,
  { folder, keepsBranch }: { folder: string | undefined; keepsBranch: boolean },
): Promise<Manifest> {
  return withScratch(context.layout, async (scratch) => {
    const worktreeGit = gitIn(context, entry, folder ?? scratch)
      .withoutHooks()
      .durably();
    const git = withScratchIndex(worktreeGit, scratch, join(entry.adminDir, 'index'));
    const readAt = folder === undefined ? undefined : await nextFileTime(folder);
    const { baseline, provisioned } = readCheckoutNotes(context.layout, entry.id);
    const [index, listing, replaced, untracked, config, { head, branch }, resolved] = await Promise.all([
      readIndex(git),
      folder && baseline ? listCheckout(folder, { baseline, umask: context.host.umask, scratch }) : undefined,
      folder && baseline ? replacedSinceCheckout(context, git, entry) : undefined,
      listUntracked(git),
      readConfig(worktreeGit),
      readHead(git),
      resolvedConflicts(git),
    ]);
    const headBranch = branch ?? branchHeldByOperation(entry.adminDir);
    const conflicted = index.filter(({ stage }) => stage > 0);
    await editIndex(git, { remove: conflicted });
    const [indexTree, branches, named] = await Promise.all([
      writeTree(git),
      saveBranches(git, entry, config, headBranch),
      namesInGitState(git, entry.adminDir),
    ]);
    const known = { index, untracked, config, head, indexTree, baseline, provisioned, listing, replaced };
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
    const manifest = {
      entry,
      commit,
      refs,
      head,
      headBranch,
      branches,
      indexTree: isPlain ? indexTree : undefined,
      conversion: lineEndingSettings(config),
      readAt,
      keepsBranch,
      ...files,
    };
    writeManifest(context.layout, manifest);
    return manifest;
  });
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
