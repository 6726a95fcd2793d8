import { listChangedFiles, readExactPatch, readPatch } from '../../git/diff.ts';
import type { Git } from '../../git/git.ts';
import { editIndex, MODE, refreshIndex } from '../../git/index-file.ts';
import { resolveCommit } from '../../git/refs.ts';
import { type Entry, isLive } from '../../model/entry.ts';
import type { CommitSummary, Diff } from '../../model/history.ts';
import { someOf } from '../../model/text.ts';
import { readManifest } from '../../store/manifest.ts';
import { withScratch } from '../../store/scratch.ts';
import { fromRaw, type RawPath } from '../../system/raw-path.ts';
import { divergenceOf, readTips } from '../branches/divergence.ts';
import { readChanges, withCopyOfIndex } from '../checkout/changes.ts';
import { expectSound, gitIn, gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';

// A worktree's work is all that it has done since it left its base, committed or not.

const MAX_COMMITS = 500;

export async function diffOf(context: Context, entry: Entry): Promise<Diff> {
  const { fork } = await rangeOf(context, entry);
  if (isLive(entry)) {
    return withNewFiles(context, entry, async (git) => {
      const [files, patch] = await Promise.all([listChangedFiles(git, fork), readPatch(git, fork)]);
      return { files, ...patch };
    });
  }
  const { commit } = readManifest(context.layout, entry.id);
  const reader = await context.openReader(entry.commonDir);
  const [files, patch] = await Promise.all([
    reader.changedFiles(fork, commit),
    readPatch(gitOf(context, entry), fork, commit),
  ]);
  return { files, ...patch };
}

/** The same work as `diffOf`, as bytes that `git apply` takes. */
export async function patchOf(context: Context, entry: Entry): Promise<Buffer> {
  const { fork } = await rangeOf(context, entry);
  if (!isLive(entry))
    return readExactPatch(gitOf(context, entry), fork, readManifest(context.layout, entry.id).commit);
  return withNewFiles(context, entry, (git, nested) => {
    if (nested.length > 0)
      context.notify(
        'warning',
        `A patch cannot hold a nested repository: it lacks ${someOf(nested.map(fromRaw))}.`,
      );
    return readExactPatch(git, fork);
  });
}

export async function commitsOf(context: Context, entry: Entry): Promise<CommitSummary[]> {
  const { head, fork } = await rangeOf(context, entry);
  return (await context.openReader(entry.commonDir)).commits(head, fork, MAX_COMMITS);
}

async function rangeOf(context: Context, entry: Entry): Promise<{ head: string; fork: string }> {
  if (isLive(entry)) expectSound(entry);
  const found = isLive(entry)
    ? await resolveCommit(gitIn(context, entry), 'HEAD')
    : readManifest(context.layout, entry.id).head;
  const head = found ?? entry.baseCommit;
  // Once merged, its work is what the target lacked just before.
  const before =
    entry.merge?.tip === head &&
    (await (await context.openReader(entry.commonDir)).mergeBase(head, entry.merge.before));
  return {
    head,
    fork: before || (await divergenceOf(context, entry, head, await readTips(context, entry.commonDir))).fork,
  };
}

/** Gives `read` a git whose index has the untracked files too, and the nested repositories that it cannot have. */
async function withNewFiles<Result>(
  context: Context,
  entry: Entry,
  read: (git: Git, nested: RawPath[]) => Promise<Result>,
): Promise<Result> {
  const status = await readChanges(context, entry);
  const isNested = (path: RawPath) => path.endsWith('/');
  return withScratch(context.layout, async (scratch) => {
    const git = await withCopyOfIndex(context, entry, scratch, status.unstaged);
    await refreshIndex(git);
    // An entry with any id makes git read the file, and writes nothing to the object store.
    const id = '1'.repeat(entry.baseCommit.length);
    const newFiles = status.untracked.filter((path) => !isNested(path));
    await editIndex(git, { set: newFiles.map((path) => ({ path, mode: MODE.file, id })) });
    return read(git, status.untracked.filter(isNested));
  });
}
