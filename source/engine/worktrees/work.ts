import { listChangedFiles, readPatch } from '../../git/diff.ts';
import { editIndex, MODE, refreshIndex } from '../../git/index-file.ts';
import { resolveCommit } from '../../git/refs.ts';
import { type Entry, isLive } from '../../model/entry.ts';
import type { CommitSummary, Diff } from '../../model/history.ts';
import { readManifest } from '../../store/manifest.ts';
import { withScratch } from '../../store/scratch.ts';
import type { Context } from '../context.ts';
import { readChanges, withCopyOfIndex } from './changes.ts';
import { expectSound, gitIn, gitOf } from './checkout.ts';
import { readTips, standingOf } from './standing.ts';

// A worktree's work is all that it has done since it left its base, committed or not.

const MAX_COMMITS = 500;

export async function diffOf(context: Context, entry: Entry): Promise<Diff> {
  const { fork } = await rangeOf(context, entry);
  if (isLive(entry)) return diffOfCheckout(context, entry, fork);
  const { commit } = readManifest(context.layout, entry.id);
  const reader = await context.openReader(entry.commonDir);
  const [files, patch] = await Promise.all([
    reader.changedFiles(fork, commit),
    readPatch(gitOf(context, entry), fork, commit),
  ]);
  return { files, ...patch };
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
    fork: before || (await standingOf(context, entry, head, await readTips(context, entry.commonDir))).fork,
  };
}

async function diffOfCheckout(context: Context, entry: Entry, fork: string): Promise<Diff> {
  const status = await readChanges(context, entry);
  return withScratch(context.layout, async (scratch) => {
    const git = await withCopyOfIndex(context, entry, scratch, status.unstaged);
    await refreshIndex(git);
    // An entry with any id makes git read the file, and writes nothing to the object store.
    const newFiles = status.untracked.filter((path) => !path.endsWith('/'));
    await editIndex(git, {
      set: newFiles.map((path) => ({ path, mode: MODE.file, id: '1'.repeat(fork.length) })),
    });
    const [files, patch] = await Promise.all([listChangedFiles(git, fork), readPatch(git, fork)]);
    return { files, ...patch };
  });
}
