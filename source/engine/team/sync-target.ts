import type { GitConfig } from '../../git/config.ts';
import { type RemoteBranch, remotesOf, splitRemoteBranch, upstreamOf } from '../../git/counterpart.ts';
import { isAncestor } from '../../git/history.ts';
import { HEADS, listRefs } from '../../git/refs.ts';
import { defaultRemote, headRefOf } from '../../git/remote.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError, hasCode } from '../../model/errors.ts';
import { readTips, type Tips } from '../branches/divergence.ts';
import { fetchBranch, trackingRef } from '../branches/network.ts';
import { gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';

/** `offline` says why the remote's part of the answer may be out of date. */
export type SyncTarget = { name: string; commit: string; offline?: CoppiceError };

export type Followed = { target: string; upstream: RemoteBranch | undefined };

/** The branch that a worktree catches up with, here and on a remote. */
export async function followedBy(context: Context, entry: Entry, config: GitConfig): Promise<Followed> {
  const { target, name } = entry;
  if (target === undefined) {
    const message = `"${name}" began at ${entry.baseRef}, which is no branch, so it has nothing to catch up with.`;
    throw new CoppiceError('refused', message, 'Run "git rebase BRANCH" in the worktree.');
  }
  const upstream = upstreamOf(config, target) ?? (await namesakeOf(context, entry, config, target));
  return { target, upstream };
}

/** Fetches, and returns the target, or its upstream if that is ahead, with every branch as it is then. */
export async function findSyncTarget(context: Context, entry: Entry, { target, upstream }: Followed) {
  const failure =
    upstream && (await fetchBranch(context, entry, upstream, 'question').then(() => undefined, asAnswer));
  const tips = await readTips(context, entry.commonDir);
  return { tips, onto: await chooseTip(context, entry, { target, upstream, failure, tips }) };
}

type Fetched = Followed & { failure?: CoppiceError; tips: Tips };

async function chooseTip(context: Context, entry: Entry, fetched: Fetched): Promise<SyncTarget> {
  const { target, upstream, failure, tips } = fetched;
  const { name } = entry;
  const here = tips.get(HEADS + target);
  const there = upstream && failure?.code !== 'bad-ref' ? tips.get(trackingRef(upstream)) : undefined;
  const offline = failure?.code === 'unavailable' ? failure : undefined;
  const local = here && { name: target, commit: here, offline };
  const remote = there && { name: `${upstream?.remote}/${upstream?.branch}`, commit: there, offline };
  if (!local || !remote || here === there) {
    const only = local || remote;
    if (only) return only;
    const hint = 'Bring that branch back, or run "git rebase BRANCH" in the worktree.';
    throw (
      offline ?? new CoppiceError('bad-ref', `The target of "${name}", ${target}, no longer exists.`, hint)
    );
  }
  const shared = await (await context.openReader(entry.commonDir)).mergeBase(local.commit, remote.commit);
  if (shared === here) return remote;
  if (shared === there) return local;
  // Going to the remote would copy those of the local target's own commits that the worktree is built on.
  const began = entry.synced?.at(-1) ?? entry.baseCommit;
  const git = gitOf(context, entry);
  const isOnLocal =
    (await isAncestor(git, began, local.commit)) && !(await isAncestor(git, began, remote.commit));
  const chosen = isOnLocal ? local : remote;
  context.notify('warning', `${target} and ${remote.name} have diverged. "${name}" follows ${chosen.name}.`);
  return chosen;
}

/** A target that the remote lacks is only local, and one that cannot be reached is as last fetched. */
function asAnswer(error: unknown): CoppiceError {
  if (error instanceof CoppiceError && hasCode(error, 'bad-ref', 'unavailable')) return error;
  throw error;
}

/** On the remote that the worktree began from, else on the one that a create would use. */
async function namesakeOf(
  context: Context,
  entry: Entry,
  config: GitConfig,
  branch: string,
): Promise<RemoteBranch | undefined> {
  const remotes = remotesOf(config);
  const began = splitRemoteBranch(config, entry.baseRef);
  if (began.branch === branch && entry.baseRef !== branch && remotes.includes(began.remote)) return began;
  const heads = remotes.length > 1 ? await listRefs(gitOf(context, entry), ...remotes.map(headRefOf)) : [];
  const remote = defaultRemote(config, heads)?.name;
  return remote === undefined ? undefined : { remote, branch };
}
