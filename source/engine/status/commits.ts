import { resolveCommit } from '../../git/refs.ts';
import { type Entry, isLive } from '../../model/entry.ts';
import type { CommitSummary } from '../../model/history.ts';
import { readManifest } from '../../store/manifest.ts';
import { divergenceOf, readTips } from '../branches/divergence.ts';
import { expectSound, gitIn } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';

// A worktree's work is all that it has done since it left its base, committed or not.

const MAX_COMMITS = 500;

export async function commitsOf(context: Context, entry: Entry): Promise<CommitSummary[]> {
  const { head, fork } = await rangeOf(context, entry);
  return (await context.openReader(entry.commonDir)).commits(head, fork, MAX_COMMITS);
}

export async function headOf(context: Context, entry: Entry): Promise<string> {
  if (!isLive(entry)) return readManifest(context.layout, entry.id).head ?? entry.baseCommit;
  expectSound(entry);
  return (await resolveCommit(gitIn(context, entry), 'HEAD')) ?? entry.baseCommit;
}

export async function rangeOf(context: Context, entry: Entry): Promise<{ head: string; fork: string }> {
  const head = await headOf(context, entry);
  // Once merged, its work is what the target lacked just before.
  const before =
    entry.merge?.tip === head &&
    (await (await context.openReader(entry.commonDir)).mergeBase(head, entry.merge.before));
  return {
    head,
    fork: before || (await divergenceOf(context, entry, head, await readTips(context, entry.commonDir))).fork,
  };
}
