import { headRef } from '../../../forge/address.ts';
import { isAncestor } from '../../../git/history.ts';
import { fetchRefs } from '../../../git/network.ts';
import { branchTip, resolveCommit } from '../../../git/refs.ts';
import { isSquashMerged } from '../../../git/squash.ts';
import type { Entry } from '../../../model/entry.ts';
import type { Found } from '../../../model/pull-request.ts';
import { readForgeNotes } from '../../../store/forge-notes.ts';
import { overNetwork } from '../../branches/network.ts';
import { gitForMerging, gitOf } from '../../core/checkout.ts';
import type { Context } from '../../core/context.ts';
import { logEvent } from '../../core/stage.ts';
import type { ForgeSite } from './site.ts';

/** Records how much of each worktree its merged pull request has landed. What fails is tried at the next refresh. */
export async function noteMerges(context: Context, site: ForgeSite, entries: Entry[]): Promise<void> {
  const { pulls } = readForgeNotes(context.layout, site.commonDir);
  for (const entry of entries) {
    const pull = pulls[entry.id];
    if (pull?.state !== 'merged' || entry.mergedOnForge?.number === pull.number) continue;
    const commit = await landedCommit(context, site, entry, pull).catch((error) => {
      context.signal?.throwIfAborted();
      return void context.debug.failure('pullRequests.refresh', error);
    });
    if (!commit) continue;
    const mergedOnForge = { number: pull.number, commit, at: context.host.now() };
    await context.registry.update((records) => records.patch('worktrees', entry.id, { mergedOnForge }));
    logEvent(context, 'pull-request', entry, { detail: `its work up to ${commit.slice(0, 8)} has landed` });
  }
}

/** Others may have added to the branch, or rebased it, before they merged and deleted it. */
async function landedCommit(context: Context, site: ForgeSite, entry: Entry, { head, number }: Found) {
  const git = gitOf(context, entry);
  const tip = await branchTip(git, entry.branch);
  if (!head || !tip) return undefined;
  if (tip === head) return tip;
  // A fetch and a trial merge run programs that the repository's settings name.
  if (!context.trusted) return undefined;
  if (!(await resolveCommit(git, head))) {
    const refs = [headRef(site.kind, number)];
    await overNetwork(context, site.remote, 'transfer', (signal) =>
      fetchRefs(git, site.remote, refs, signal),
    );
  }
  if (await isAncestor(git, tip, head)) return tip;
  const base = await (await context.openReader(entry.commonDir)).mergeBase(tip, head);
  const isRewritten =
    base &&
    base !== head &&
    (await isSquashMerged(gitForMerging(context, entry), { base, tip, target: head }));
  return isRewritten ? tip : head;
}
