import {
  pullRefOf,
  type RemoteBranch,
  remotesOf,
  splitRemoteBranch,
  upstreamOf,
} from '../../git/counterpart.ts';
import { askRemote } from '../../git/network.ts';
import { branchTip, HEADS, resolveCommit } from '../../git/refs.ts';
import type { Repository } from '../../git/repository.ts';
import { CoppiceError, hasCode, messageOf } from '../../model/errors.ts';
import { count } from '../../model/text.ts';
import { fetchBranch, overNetwork, trackingRef } from '../branches/network.ts';
import { gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import type { ExistingBranch } from '../lifecycle/create/make-checkout.ts';

export type FoundBranch = ExistingBranch & { branch: string };

type Sighting = RemoteBranch & { commit: string };

/**
 * The local branch of that name; else a remote's, by its full name or, if only one has it, its bare one.
 * Where no remote could be asked, `doubt` says why.
 */
export async function findBranch(
  context: Context,
  repository: Repository,
  name: string,
): Promise<{ found?: FoundBranch; doubt?: CoppiceError }> {
  const { config } = repository;
  const git = gitOf(context, repository);
  const remotes = remotesOf(config);
  const named = splitRemoteBranch(config, name);
  const isFull = remotes.includes(named.remote) && name.includes('/') && !(await branchTip(git, name));
  const branch = isFull ? named.branch : name;
  const local = await branchTip(git, branch);
  const upstream = local ? upstreamOf(config, branch) : undefined;
  if (isFull && upstream?.branch === branch && upstream.remote !== named.remote) {
    throw new CoppiceError(
      'taken',
      `The local branch "${branch}" follows ${upstream.remote}, and not ${named.remote}.`,
      `Give that one another name first: git branch NEW ${name}`,
    );
  }
  const asked = isFull ? [named.remote] : upstream?.branch === branch ? [upstream.remote] : remotes;
  const answers = await Promise.all(asked.map((remote) => lookOn(context, repository, { remote, branch })));
  const seen = answers.flatMap(({ sighting }) => sighting ?? []);
  const doubt = answers.find((answer) => answer.doubt)?.doubt;
  const [only, other] = seen;
  if (doubt && (local || only))
    context.notify('warning', `${doubt.message} Opening ${branch} as it was last fetched.`);
  if (local) {
    if (only && !other) await tellIfBehind(context, repository, local, only);
    const untrusted = pullRefOf(config, branch) ? true : undefined;
    return { found: { branch, commit: local, facts: { foreignBranch: true, untrusted } } };
  }
  if (!only) return { doubt };
  if (other) {
    const names = seen.map(({ remote }) => `${remote}/${branch}`);
    const message = `"${branch}" is on several remotes: ${names.join(', ')}.`;
    throw new CoppiceError('ambiguous', message, `Name one, as in: coppice open ${names[0]}`);
  }
  const follows = { remote: only.remote, ref: HEADS + branch };
  return { found: { branch, commit: only.commit, upstream: follows, facts: { foreignBranch: true } } };
}

/** Fetches the branch if that remote has it. Offline, the last fetch answers. */
export async function lookOn(
  context: Context,
  repository: Repository,
  wanted: RemoteBranch,
): Promise<{ sighting?: Sighting; doubt?: CoppiceError }> {
  const lastFetched = async () => {
    const commit = await resolveCommit(gitOf(context, repository), trackingRef(wanted));
    return commit ? { ...wanted, commit } : undefined;
  };
  const [{ remote }, ref] = [wanted, HEADS + wanted.branch];
  try {
    const tips = await overNetwork(context, remote, 'question', (signal) =>
      askRemote(context.git.in(repository.sourceRoot), remote, [ref], signal),
    );
    if (!tips.has(ref)) return {};
    if ((await lastFetched())?.commit !== tips.get(ref))
      await fetchBranch(context, repository, wanted, 'transfer');
    return { sighting: await lastFetched() };
  } catch (error) {
    if (!hasCode(error, 'unavailable', 'git-failed')) throw error;
    const doubt = error instanceof CoppiceError ? error : new CoppiceError('unavailable', messageOf(error));
    return { sighting: await lastFetched(), doubt };
  }
}

/** The branch is not ours, so it is not moved. */
export async function tellIfBehind(
  context: Context,
  { commonDir }: Repository,
  local: string,
  there: Sighting,
) {
  if (local === there.commit) return;
  const { behind } = await (await context.openReader(commonDir)).aheadBehind(local, there.commit);
  if (behind === 0) return;
  context.notify(
    'warning',
    `The local branch lacks ${count(behind, 'commit')} that ${there.remote} has. "git pull ${there.remote} ${there.branch}" in the worktree brings them.`,
  );
}
